CREATE TABLE items
(
  id INTEGER
, "order" VARCHAR(20)
, price NUMERIC(10, 2)
, sold_on TIMESTAMP
)
;

INSERT INTO items(id, "order", price, sold_on) VALUES (1,E'it''s',1234.5,'20200229');
INSERT INTO items(id, "order", price, sold_on) VALUES (2,E'a\\b\nc',null,null);
INSERT INTO items(id, "order", price, sold_on) VALUES (3,null,null,null);
