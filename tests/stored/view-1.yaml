view: 1
sources:
  north:
    from: north.db
    table: records
    columns: {title: books.name, author: writer, price: books.cost}
    where: [books.cost < 100]
  south:
    from: south.csv
    columns: [title, author, price]
join:
  on: [title]
  fuzzy: [title]
  likeness: 0.85
  nest:
    offers: [price]
