package memory

import "errors"

// Available fails, since a browser does not say. Asking no library means that
// an export needs no module beyond those that recount itself was built from.
func Available() (int64, error) { return 0, errors.New("a browser does not say") }
