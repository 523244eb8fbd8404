package framework

// Wave is the group in which --order stops a target. It is the zero value for a stop without --order.
type Wave struct {
	// Number counts from 1, in the order of stopping.
	Number int32 `json:"number"`
	// Order is the value of --order that gave the number.
	Order string `json:"order"`
}
