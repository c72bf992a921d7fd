BEGIN TRANSACTION;
CREATE TABLE books_all (
	_id INTEGER NOT NULL,
	_page_id INTEGER NOT NULL,
	_position INTEGER NOT NULL,
	_exact TEXT, "title" TEXT, "offer_price" NUMERIC, "offer_day" DATE, "tags" TEXT,
	PRIMARY KEY (_id),
	FOREIGN KEY(_page_id) REFERENCES debye_pages (id)
);
INSERT INTO "books_all" VALUES(1,1,1,'[[["offer","price"],"decimal","9.90"]]','Dune',9.9,'2024-03-05',NULL);
INSERT INTO "books_all" VALUES(2,2,1,'[[["offer","price"],"decimal","9.90"]]','Dune',9.9,'2024-03-05',NULL);
INSERT INTO "books_all" VALUES(3,2,2,'[[["note"],"json","null"]]','Emma',NULL,NULL,'none');
CREATE TABLE books_shops_all (
	_id INTEGER NOT NULL,
	_page_id INTEGER NOT NULL,
	_parent_id INTEGER NOT NULL,
	_position INTEGER NOT NULL,
	_exact TEXT, "name" TEXT, "stock" BIGINT,
	PRIMARY KEY (_id),
	FOREIGN KEY(_parent_id) REFERENCES books_all (_id)
);
INSERT INTO "books_shops_all" VALUES(1,1,1,1,NULL,'North',3);
INSERT INTO "books_shops_all" VALUES(2,2,2,1,NULL,'North',3);
CREATE TABLE books_tags_all (
	_id INTEGER NOT NULL,
	_page_id INTEGER NOT NULL,
	_parent_id INTEGER NOT NULL,
	_position INTEGER NOT NULL,
	_exact TEXT, "tags" TEXT,
	PRIMARY KEY (_id),
	FOREIGN KEY(_parent_id) REFERENCES books_all (_id)
);
INSERT INTO "books_tags_all" VALUES(1,1,1,1,NULL,'sea');
INSERT INTO "books_tags_all" VALUES(2,1,1,2,NULL,NULL);
INSERT INTO "books_tags_all" VALUES(3,2,2,1,NULL,'sea');
INSERT INTO "books_tags_all" VALUES(4,2,2,2,NULL,NULL);
CREATE TABLE debye_pages (
	id INTEGER NOT NULL,
	run INTEGER NOT NULL,
	identity TEXT NOT NULL,
	name TEXT NOT NULL,
	url TEXT,
	time TEXT NOT NULL,
	records INTEGER NOT NULL,
	is_current BOOLEAN NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(run) REFERENCES debye_runs (id)
);
INSERT INTO "debye_pages" VALUES(1,1,'a','a',NULL,'2026-12-26T09:57:55Z',1,0);
INSERT INTO "debye_pages" VALUES(2,2,'a','a',NULL,'2026-12-26T09:57:55Z',2,1);
CREATE TABLE debye_runs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	table_name TEXT NOT NULL,
	wrapper TEXT,
	started TEXT NOT NULL,
	state TEXT NOT NULL,
	replaces_all BOOLEAN NOT NULL,
	is_pruned BOOLEAN NOT NULL,
	findings TEXT,
	FOREIGN KEY(table_name) REFERENCES debye_tables (name),
	FOREIGN KEY(wrapper) REFERENCES debye_wrappers (digest)
);
INSERT INTO "debye_runs" VALUES(1,'books',NULL,'2026-12-26T09:57:55Z','accepted',0,0,NULL);
INSERT INTO "debye_runs" VALUES(2,'books',NULL,'2026-12-26T09:57:55Z','accepted',0,0,NULL);
CREATE TABLE debye_store (
	version INTEGER NOT NULL
);
INSERT INTO "debye_store" VALUES(1);
CREATE TABLE debye_tables (
	name TEXT NOT NULL,
	catalog TEXT NOT NULL,
	PRIMARY KEY (name)
);
INSERT INTO "debye_tables" VALUES('books','{"name":"books","parts":[{"path":[],"is_list":false,"name":"books","parent":null,"fields":[{"path":["title"],"kind":"text","name":"title"},{"path":["offer","price"],"kind":"decimal","name":"offer_price"},{"path":["offer","day"],"kind":"date","name":"offer_day"},{"path":["tags"],"kind":"text","name":"tags"}]},{"path":["tags"],"is_list":true,"name":"books_tags","parent":0,"fields":[{"path":["tags"],"kind":"text","name":"tags"}]},{"path":["shops"],"is_list":false,"name":"books_shops","parent":0,"fields":[{"path":["shops","name"],"kind":"text","name":"name"},{"path":["shops","stock"],"kind":"integer","name":"stock"}]}],"order":[["title"],["offer"],["offer","price"],["offer","day"],["tags"],["shops"],["shops","name"],["shops","stock"]],"key":["title"]}');
CREATE TABLE debye_wrappers (
	digest TEXT NOT NULL,
	content TEXT NOT NULL,
	PRIMARY KEY (digest)
);
CREATE INDEX ix_debye_pages_run ON debye_pages (run);
CREATE INDEX ix_books_all__page_id ON books_all (_page_id);
CREATE INDEX ix_books_tags_all__parent_id ON books_tags_all (_parent_id);
CREATE VIEW "books_tags" AS SELECT t._id, t._parent_id, t._position, t."tags" FROM "books_tags_all" t JOIN debye_pages p ON p.id = t._page_id JOIN debye_runs r ON r.id = p.run WHERE p.is_current ORDER BY t._id;
CREATE INDEX ix_books_shops_all__parent_id ON books_shops_all (_parent_id);
CREATE VIEW "books_shops" AS SELECT t._id, t._parent_id, t._position, t."name", t."stock" FROM "books_shops_all" t JOIN debye_pages p ON p.id = t._page_id JOIN debye_runs r ON r.id = p.run WHERE p.is_current ORDER BY t._id;
CREATE VIEW "books" AS SELECT t._id, t._position, p.name AS _page, p.url AS _url, p.time AS _time, p.run AS _run, r.wrapper AS _wrapper, t."title", t."offer_price", t."offer_day", t."tags" FROM "books_all" t JOIN debye_pages p ON p.id = t._page_id JOIN debye_runs r ON r.id = p.run WHERE p.is_current ORDER BY t._id;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('debye_runs',2);
COMMIT;
