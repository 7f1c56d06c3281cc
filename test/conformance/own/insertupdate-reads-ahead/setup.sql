SELECT setseed(0.25);
CREATE TABLE feed AS SELECT n, nullif((random() * 900)::int, 7) AS id, (ARRAY['a', 'a ', 'A'])[1 + (random() * 2)::int] AS part, (random() * 2)::int AS amount FROM generate_series(1, 4000) n;
CREATE TABLE stock (position serial PRIMARY KEY, id integer, part char(2), amount integer, UNIQUE (id, part));
CREATE TABLE model (position serial, id integer, part char(2), amount integer, UNIQUE (id, part));
DO $$ DECLARE r record; BEGIN FOR r IN SELECT * FROM feed ORDER BY n LOOP
  UPDATE model SET amount = r.amount WHERE id = r.id AND part = r.part::varchar;
  IF NOT FOUND THEN INSERT INTO model (id, part, amount) VALUES (r.id, r.part, r.amount); END IF;
END LOOP; END $$;
