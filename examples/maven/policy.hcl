# A bug that rounding up is there to prevent: the last guest gets no room.
mutator "round_down" {
  language    = "java"
  description = "Counts only whole units."
  match       = "Math.ceil($AMOUNT)"
  replace     = "(int) $AMOUNT"
}

mutation "code" {}

verdict "assert" "logic_floor" {
  condition = mutation.code.logic_score >= 70
  message   = "The logic score fell to ${mutation.code.logic_score}."
}
