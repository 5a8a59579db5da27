package ast

// Remedy is a setting or a step that would get round an error. The library does
// not know how its caller offers them, so each front end words them itself.
type Remedy struct {
	Kind RemedyKind `json:"kind"`
	Name string     `json:"name,omitempty"` // the variable, agent or target that it is about, if any
}

// RemedyKind names a kind of remedy.
type RemedyKind string

// The remedies.
const (
	RemedySupplyVariable RemedyKind = "supply_variable" // give Name a value from outside
	RemedyDeclareAgent   RemedyKind = "declare_agent"   // say which agent Name is
	RemedyPrecompute     RemedyKind = "precompute"      // evaluate the part here
	RemedyChangeTarget   RemedyKind = "change_target"   // plan for the target Name, or just another
	RemedyAcceptError    RemedyKind = "accept_error"    // widen the tolerance, or accept an absolute error
	RemedyEvaluate       RemedyKind = "evaluate"        // ask for the true value in place of a plan
	RemedyRunInStages    RemedyKind = "run_in_stages"   // run the program, and plan each part when its values are known
	RemedyAllowCalls     RemedyKind = "allow_calls"     // raise the limit on calls
	RemedyAskModel       RemedyKind = "ask_model"       // put the question to a language model
)
