CREATE TABLE seen (n bigint);
CREATE FUNCTION note(n bigint) RETURNS text LANGUAGE sql AS 'INSERT INTO seen VALUES (n) RETURNING ''#'' || n';
CREATE FUNCTION halve(INOUT n bigint, OUT rest bigint) LANGUAGE sql AS 'SELECT n / 2, n % 2';
