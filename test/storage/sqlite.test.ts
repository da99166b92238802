import { openSqlite } from '../../src/storage/sqlite/sqlite-storage.js';
import { dataRoot } from '../helpers/root.js';
import { storageContract } from './contract.js';

storageContract('SQLite', async () => {
  const file = dataRoot().file('store.sqlite');
  return () => openSqlite(file, 5000);
});
