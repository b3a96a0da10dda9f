package activity

var olderWaits map[uint64]timeout
