package fault

// ExitConflict is the exit status of a failure that is worth another try: a file has changed, or is busy.
const ExitConflict = 75
