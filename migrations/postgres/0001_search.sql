-- A typical entry is just over the size at which the server compresses a row, and compressing it slows every refresh.
ALTER TABLE "item_search" SET (toast_tuple_target = 8160);
