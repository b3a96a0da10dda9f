DROP TABLE IF EXISTS movement, article;

CREATE TABLE article (
  sku    text PRIMARY KEY,
  pieces integer NOT NULL
);

CREATE TABLE movement (
  id     serial PRIMARY KEY,
  sku    text NOT NULL REFERENCES article,
  pieces integer NOT NULL
);
