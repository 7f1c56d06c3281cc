CREATE TABLE word (spelling text);
INSERT INTO word VALUES ('ab'), ('cd');
