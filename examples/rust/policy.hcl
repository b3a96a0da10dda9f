# A bug that rounding up is there to prevent: a started kilometre goes unpaid.
mutator "round_down" {
  language    = "rust"
  description = "Counts only whole units."
  match       = "$AMOUNT.div_ceil($UNIT)"
  replace     = "$AMOUNT / $UNIT"
}

mutation "code" {}

verdict "assert" "logic_floor" {
  condition = mutation.code.logic_score >= 80
  message   = "The logic score fell to ${mutation.code.logic_score}."
}
