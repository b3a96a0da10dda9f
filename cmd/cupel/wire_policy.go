package main

func init() {
	commands = append(commands, newInitCommand, newValidateCommand, newFormatCommand, newPlanCommand, newCICommand)
}
