# The platform team's policy. A repository imports it, sets its variables and adds blocks.
required_version = ">= 0.1"

variable "logic_floor" {
  description = "The logic score under which a run warns."
  default     = 70
  min         = 60
}

variable "forge" {
  description = "Where the repository lives: github or gitlab."
  default     = "github"
}

mutation "code" {
  locked     = true
  unlocked   = ["accept"]
  time_limit = run.trigger == "trial" ? "25m" : "5h30m"

  # Far under the default of 3,000, so that these small projects have parts at all.
  sharding {
    mutants_per_part = 5
    max_parts        = 2
  }
}

verdict "drop" "score" {
  locked = true
  of     = mutation.code
}

verdict "assert" "logic_floor" {
  locked    = true
  condition = mutation.code.logic_score >= var.logic_floor
  message   = "The logic score ${mutation.code.logic_score} is under ${var.logic_floor}."
  severity  = "warning"
}

report "github_issue" "drop" {
  when    = var.forge == "github"
  verdict = verdict.drop.score
}

report "gitlab_issue" "drop" {
  when    = var.forge == "gitlab"
  verdict = verdict.drop.score
}

trigger "weekly" {
  locked   = true
  unlocked = ["schedule"]
  schedule = "17 3 * * 6"
  run      = [mutation.code]
}

trigger "trial" {
  event    = "pull_request"
  paths    = ["policy.hcl"]
  run      = [mutation.code]
  required = false
}
