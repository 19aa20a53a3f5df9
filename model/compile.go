package model

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/recount/recount/model/fault"
	"github.com/recount/recount/model/internal/bitset"
	"github.com/recount/recount/model/internal/cluster"
	"github.com/recount/recount/model/internal/codec"
	"github.com/recount/recount/model/internal/host"
	"github.com/recount/recount/model/rules"
)

// newProgram returns an empty program, and the auditor of the code that it will call.
func (b Build) newProgram() (*rules.Program, *host.Auditor) {
	if b.Guard == nil {
		b.Guard = new(rules.Guard)
	}
	auditor := &host.Auditor{Guard: b.Guard, Heap: codec.NewHeap(reflect.TypeFor[Epoch](), reflect.TypeFor[Stamp](), reflect.TypeFor[ID]()), Enabled: b.Cached, Brief: b.Brief}
	return &rules.Program{Guard: b.Guard, Auditor: auditor}, auditor
}

// A declaration is a function of the model's that runs while it is compiled.
type declaration string

func (d declaration) Where() string { return string(d) }

// declare runs such a function. An error is a *rules.Defect.
func declare(guard *rules.Guard, name declaration, code func()) (err error) {
	defer rules.Catch(&err)
	guard.Call(name, code)
	return nil
}

// Compile implements [Model].
func (p Protocol[S, M]) Compile(b Build) (*rules.Program, error) {
	program, auditor := b.newProgram()
	shared := &common[M]{host: &host.Host{Auditor: auditor}, stamps: mentionsStamp[M]()}
	auditor.Host, auditor.Relied, program.Growing = shared.host, b.Reduced, shared.host.Growing
	for _, name := range p.Ignore {
		auditor.Heap.Ignore[name] = true
	}
	config := cluster.Config{Host: shared.host, Loose: b.Loose, NoLapping: b.NoLapping, Reduced: b.Reduced, Precision: b.Precision}
	codes, fragile, err := p.plugIn(shared, &config)
	if err != nil {
		return nil, fmt.Errorf("protocol %s: %w", p.Name, err)
	}
	s, err := b.Scenario.Resolve(p.Describe())
	if err != nil {
		return nil, err
	}
	shared.Setup = newSetup(p.Describe(), s)
	if err := p.cast(shared); err != nil {
		return nil, fmt.Errorf("protocol %s: %w", p.Name, err)
	}
	configure(&config, shared.Setup)
	config.Clock, shared.drift = s.clock()
	if config.Clock != nil {
		config.Clock.Quorum = p.Quorum
	}
	config.Voters, config.Stamps = shared.voters, shared.stamps
	for i, id := range config.IDs {
		if !id.IsService() {
			id = None
		}
		config.Code = append(config.Code, codes[id])
		if fragile[id] {
			config.Fragile |= bitset.One(i)
		}
	}
	if p.Symmetric {
		if slices.ContainsFunc(config.Code, func(c *host.Code) bool { return c.States.HasReal() }) {
			return nil, fmt.Errorf("protocol %s: it cannot be Symmetric, since the IDs inside real objects cannot be renamed", p.Name)
		}
		// The provers try inputs that no run gives, and a clock is searched with no reduction.
		if !b.Loose && config.Clock == nil {
			config.Alike = shared.alike(s.N)
		}
	}
	c, err := cluster.Compile(program, config)
	if err != nil {
		return nil, err
	}
	c.Consulted(*shared.consulted)
	o := &observer{Setup: shared.Setup, roles: shared.roles, program: program, auditor: auditor, cluster: c, quorum: p.Quorum, split: b.Split}
	return program, o.compile(b.Properties)
}

// plugIn does all that does not depend on the scenario. It returns the code of each service, and whether it can crash. Under None are the nodes'.
func (p Protocol[S, M]) plugIn(shared *common[M], config *cluster.Config) (codes map[ID]*host.Code, fragile map[ID]bool, err error) {
	if err := p.check(); err != nil {
		return nil, nil, err
	}
	config.Outlasts, err = outlasts(p.Timers, p.TimerOrder)
	if err != nil {
		return nil, nil, err
	}
	shared.messages, err = host.NewValues[M](shared.host.Auditor.Heap, "message", codec.Copied)
	if err != nil {
		return nil, nil, err
	}
	shared.host.Messages = shared.messages
	codes, fragile = map[ID]*host.Code{}, map[ID]bool{None: true}
	codes[None], err = newHandlers(shared, p)
	for i := 0; err == nil && i < len(p.Services); i++ {
		id := p.Services[i].ID()
		if id != None && codes[id] != nil {
			return nil, nil, fmt.Errorf("service %v is declared twice", id)
		}
		codes[id], fragile[id], err = p.Services[i].compile(shared)
	}
	return codes, fragile, err
}

// cast asks the protocol what depends on the setup: each node's role, and whether epochs are relative.
func (p Protocol[S, M]) cast(shared *common[M]) (err error) {
	auditor := shared.host.Auditor
	defect := declare(auditor.Guard, "its Role or AbsoluteEpochs function", func() {
		shared.roles, err = rolesOf(shared.Setup, p.Role)
		if p.AbsoluteEpochs == nil || !p.AbsoluteEpochs(shared.Setup) {
			auditor.Stride = int64(p.EpochStride)
		}
	})
	if err == nil && defect == nil && p.Quorum && shared.voters == 0 {
		return errors.New("it needs a quorum, but no node's role gives it a vote")
	}
	return cmp.Or(defect, err)
}

// configure tells the host and the step rules of a setup, in terms of indices.
func configure(c *cluster.Config, setup Setup) {
	m, s := setup.info, setup.scenario
	c.IDs, c.Members = slices.Concat(setup.IDs(), m.Services), s.N
	index := func(id ID) int { return slices.Index(c.IDs, id) }
	setOf := func(ids []ID) (set bitset.Set) {
		for _, id := range ids {
			set |= bitset.One(index(id))
		}
		return set
	}
	order := s.Order()
	c.Successor, c.Predecessor = make([]int, s.N), make([]int, s.N)
	for at, id := range order {
		next := index(order[(at+1)%s.N])
		c.Successor[index(id)], c.Predecessor[next] = next, index(id)
	}
	c.Down, c.Sleeping = setOf(s.Down), setOf(c.IDs)
	if s.Initiators != nil {
		c.Sleeping = setOf(s.Initiators) | setOf(m.Services)
	}
	for _, link := range slices.Concat(s.Cut, s.OneWayCut) {
		c.Cut = append(c.Cut, [2]int{index(link[0]), index(link[1])})
	}
	for _, link := range s.Cut {
		c.Cut = append(c.Cut, [2]int{index(link[1]), index(link[0])})
	}
	for k := range fault.Kinds {
		c.Budgets[k] = *s.Budget(k)
	}
	c.Reorder, c.MaxQueue = s.Reorder, cmp.Or(s.MaxQueue, DefaultMaxQueue)
	for i, t := range m.Timers {
		if t.Deadline {
			c.Deadlines |= bitset.One(i)
		}
		c.Timers, c.TimerKinds = append(c.Timers, t.Name), append(c.TimerKinds, cluster.TimerKind(t.Kind))
	}
	for i, r := range m.Rules {
		c.RuleNames = append(c.RuleNames, r.Name)
		if s.On(r) {
			c.On |= bitset.One(i)
		}
	}
}
