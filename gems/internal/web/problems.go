package web

// Problems is the content of the problems panel.
type Problems struct {
	Rows     []Problem `json:"rows"`
	More     int       `json:"more,omitempty"` // that are not listed
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
}

// A Problem is one row, and the way to its cause.
type Problem struct {
	Severity string `json:"severity"`
	Text     string `json:"text"`
	Cure     string `json:"cure,omitempty"`
	Where    string `json:"where,omitempty"` // an entity's name, or a file and a line
	// Entity is of the open level, unless Level names another.
	Level     string   `json:"level,omitempty"`
	Entity    string   `json:"entity,omitempty"`
	Component string   `json:"component,omitempty"`
	Line      int      `json:"line,omitempty"`
	Excerpt   *Excerpt `json:"excerpt,omitempty"`
}

// An Excerpt is some lines of a file.
type Excerpt struct {
	First int      `json:"first"` // the number of the first
	Lines []string `json:"lines"`
}
