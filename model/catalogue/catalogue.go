package catalogue

import (
	"github.com/recount/recount/model"
	"github.com/recount/recount/model/bully"
	"github.com/recount/recount/model/bullyhalt"
	"github.com/recount/recount/model/changroberts"
	"github.com/recount/recount/model/flood"
	"github.com/recount/recount/model/ring"
	"github.com/recount/recount/model/ringactivelist"
	"github.com/recount/recount/model/vote"
)

// All returns the built-in protocols.
func All() []model.Model {
	return []model.Model{
		bully.Protocol(), ring.Protocol(), changroberts.Protocol(), bullyhalt.Protocol(), vote.Protocol(),
		flood.Protocol(), ringactivelist.Protocol(),
	}
}
