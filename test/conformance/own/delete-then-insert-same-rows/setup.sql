CREATE TABLE stock (id integer PRIMARY KEY, note text);
INSERT INTO stock VALUES (1, 'old'), (3, 'old');
