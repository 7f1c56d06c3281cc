CREATE TABLE stock (id integer PRIMARY KEY, a integer, b integer);
INSERT INTO stock VALUES (1), (2);
