databaseChangeLog:
  - changeSet:
      id: 1
      author: job
      changes:
        - createTable: { tableName: item, columns: [{ column: { name: id, type: int } }] }
