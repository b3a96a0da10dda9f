variable "time" {
  default = "1m"
}

fuzz "parsers" {
  per_target = var.time
}
