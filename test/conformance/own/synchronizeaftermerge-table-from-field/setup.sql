CREATE TABLE north (id integer);
CREATE TABLE "far; south" (id integer);
INSERT INTO north VALUES (1), (2);
