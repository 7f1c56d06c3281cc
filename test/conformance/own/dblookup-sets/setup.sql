CREATE TABLE feed AS SELECT n, (ARRAY['NULL', NULL, 'a"b', 'c\d', '{e,f}', ' g ', 'é'])[1 + n % 7] AS code, date '2020-01-01' + n % 40 AS day FROM generate_series(1, 600) n;
CREATE TABLE rate AS SELECT code, day, n / 8.0::float8 AS amount, convert_to(code, 'UTF8') AS bytes, day + time '01:02:03.456' AS stamp FROM feed WHERE n <= 200;
CREATE TABLE result (n integer, code text, day date, amount float8, bytes bytea, stamp timestamp);
