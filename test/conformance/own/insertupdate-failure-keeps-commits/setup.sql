CREATE TABLE stock (id integer PRIMARY KEY CHECK (id <> 26));
