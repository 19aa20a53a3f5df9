package page

// A Reel is a run, worded and drawn, so that a player has only to step through it.
// It is made by a trace's Reel method. Its layout is private to one version of recount.
type Reel struct {
	Title      string `json:"title"`
	Conclusion string `json:"conclusion"`
	Violated   bool   `json:"violated"`
	// ConcludesAt is the first step at which the conclusion is shown.
	ConcludesAt int `json:"concludesAt"`
	// Ending, unless empty, says how much time passes after the last step.
	Ending string `json:"ending,omitempty"`

	// Heads, Diagram and Legend are SVG, and together the space-time diagram.
	Heads   string `json:"heads"`
	Diagram string `json:"diagram"`
	Legend  string `json:"legend"`
	// Cluster is nil for a plain system.
	Cluster *Cluster `json:"cluster,omitempty"`

	Tables []Table `json:"tables"`
	// Frames has the first state, and then one for each step.
	Frames []Frame `json:"frames"`
	// Values holds once each value that a field takes.
	Values []string `json:"values,omitempty"`
}

// A Frame is one state, and the step that led to it.
type Frame struct {
	Headline string `json:"headline"`
	// Detail says what the step sent and persisted, and Changes which fields it changed.
	Detail  string `json:"detail"`
	Changes string `json:"changes,omitempty"`
	Fault   bool   `json:"fault,omitempty"`
	Looping bool   `json:"looping,omitempty"`
	// Top and Bottom bound the step's row in the diagram.
	Top    float64 `json:"top"`
	Bottom float64 `json:"bottom"`

	// Values indexes the reel's, for each field.
	Values []int `json:"values"`
	// Scene is nil for a plain system.
	Scene *Scene `json:"scene,omitempty"`
}

// A Cluster is what the scenes of one run share. They refer to its parts by index.
type Cluster struct {
	// Nodes are in ring order, and the services follow them.
	Nodes    []Node    `json:"nodes"`
	Links    []Pair    `json:"links,omitempty"`
	Roles    []Role    `json:"roles"`
	Messages []Message `json:"messages,omitempty"`
}

// A Node is a node or a service.
type Node struct {
	Name    string `json:"name"`
	Service bool   `json:"service,omitempty"`
}

// A Pair is two nodes: a link, or the way from the first to the second.
type Pair [2]int

// A Role is what a node is doing about leadership.
type Role struct {
	Class  string `json:"class"`
	Words  string `json:"words"`
	Paused bool   `json:"paused,omitempty"`
}

// A Message is one sending of a message. If its epoch is lowered it becomes another, with the same ID.
type Message struct {
	ID   int `json:"id"`
	From int `json:"from"`
	To   int `json:"to"`
	// Kind numbers the kinds of message, as the run first sends them.
	Kind int    `json:"kind"`
	Text string `json:"text"`
}

// A Scene is the cluster after one step.
type Scene struct {
	// Roles has one for each node.
	Roles []int `json:"roles"`
	// Flights holds the messages in flight, oldest first, and More counts any that are left out.
	Flights []int `json:"flights,omitempty"`
	More    int   `json:"more,omitempty"`
	// Side is one side of a partition, and Cut holds each direction that is cut.
	Side []int  `json:"side,omitempty"`
	Cut  []Pair `json:"cut,omitempty"`

	// Actor is the node that took the step, and Received the message that it took. Either may be nil.
	Actor    *int `json:"actor,omitempty"`
	Received *int `json:"received,omitempty"`
	// Sent holds the IDs of the messages that it sent, and Discarded the ways of those whose receiver was out of reach.
	Sent      []int  `json:"sent,omitempty"`
	Discarded []Pair `json:"discarded,omitempty"`
}

// A Table arranges fields of the state. Without Columns it has one, unnamed.
type Table struct {
	Columns []string `json:"columns,omitempty"`
	Rows    []Row    `json:"rows"`
}

// A Row is a name and, for each column, an index into a frame's values, or -1.
type Row struct {
	Name   string `json:"name"`
	Fields []int  `json:"fields"`
}
