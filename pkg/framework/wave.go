package framework

// Wave is a stop's place among the waves of --order. The zero value is a stop that had no order.
type Wave struct {
	// Number counts from 1, in the order of stopping.
	Number int32 `json:"number"`
	// Order is the value of --order that gave the number.
	Order string `json:"order"`
}
