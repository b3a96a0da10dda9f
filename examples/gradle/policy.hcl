mutation "code" {}
