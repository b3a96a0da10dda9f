package harness

var InstallHelper = installHelper
