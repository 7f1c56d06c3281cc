TRUNCATE TABLE items;

INSERT INTO items(id, `order`, price, sold_on) VALUES (1,'it''s',1234.5,'2020-02-29');