CREATE TABLE place (id integer, place_key serial, version integer, since timestamp, until timestamp, city text, is_last char(1), added timestamp);
