service "db" {
  user  = "nobody" # PostgreSQL refuses to run as root.
  setup = [["initdb", "--pgdata", "$CUPEL_SERVICE_DIR", "--username", "stock", "--auth", "trust", "--locale", "C", "--encoding", "UTF8", "--no-sync"]]
  # -F: rows that last for one test need not reach the disk.
  command = ["postgres", "-D", "$CUPEL_SERVICE_DIR", "-k", "$CUPEL_SERVICE_DIR", "-p", "$CUPEL_SERVICE_PORT", "-F"]
  ready   = ["pg_isready"]
  seed    = [local.schema]
  reset   = [local.schema]

  env = {
    PGHOST     = "127.0.0.1"
    PGPORT     = "$CUPEL_SERVICE_PORT"
    PGUSER     = "stock"
    PGDATABASE = "postgres"
  }
}

locals {
  schema = ["psql", "--no-psqlrc", "--set", "ON_ERROR_STOP=1", "--file", "schema.sql"]
}

test "api" {
  runner   = "pytest"
  services = [service.db]
}

mutation "code" {}
