package chat

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"sync"
	"time"

	"github.com/calcc-dev/calcc/eval/graph"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/eval"
	"github.com/calcc-dev/calcc/internal/conversation/answer"
	"github.com/calcc-dev/calcc/internal/conversation/llm"
	"github.com/calcc-dev/calcc/internal/library/shorten"
	"github.com/calcc-dev/calcc/internal/running/client"
	"github.com/calcc-dev/calcc/internal/serving/gate"
	"github.com/calcc-dev/calcc/planner"
)

const (
	// runPatience is how long the router gets for one plan.
	runPatience = time.Minute
	// turnPatience is how long a message that needs no memory waits for its sender's earlier ones.
	turnPatience = 500 * time.Millisecond
	// maxTasks keeps a few typed characters from running up a bill.
	maxTasks = 1000
	// maxAnswer is how many characters of an answer the room is shown.
	maxAnswer = 1000
	// noticeEvery keeps the bot from answering a flood with another.
	noticeEvery = 5 * time.Second
)

const skipping = "Sorry, too many messages are waiting, so I am skipping some. Please send again any that get no answer."

// Bot answers people's calculations by running their plans through a router.
type Bot struct {
	Link     *Link
	Router   *client.Router
	AgentID  string // of the calculator agent that the tasks go to
	Planning planner.Options
	Model    *llm.Model // may be nil
	Log      *log.Logger

	gate    *gate.Gate
	senders senders
	outbox  chan []byte // outlives each connection, so that an answer waits for the next
}

// Run stays in the room until ctx ends. It fails only if it is refused entry.
func (b *Bot) Run(ctx context.Context) error {
	b.gate, b.outbox = gate.New(), make(chan []byte)
	var answering sync.WaitGroup
	defer answering.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	var heard replays
	seldom := rate.Sometimes{Interval: noticeEvery}
	hear := func(_ context.Context, frame []byte) {
		said, ok := decode(frame)
		if !ok || !said.Sender.isPerson() || !heard.isNew(said) {
			return
		}
		if turn, ok := b.senders.queue(said.Sender.ID); ok {
			answering.Go(func() { b.handle(ctx, said, turn) })
		} else {
			seldom.Do(func() { answering.Go(func() { b.say(ctx, said.dialect, skipping) }) })
		}
	}
	return b.Link.hold(ctx, b.AgentID, b.Log, func(conn *websocket.Conn, now time.Time) error {
		heard.joined(now)
		return converse(ctx, conn, b.outbox, hear)
	})
}

func (b *Bot) say(ctx context.Context, d dialect, text string) {
	select {
	case b.outbox <- encode(typeMessage, message{Content: text, dialect: d}):
	case <-ctx.Done():
	}
}

func (b *Bot) handle(ctx context.Context, said message, turn turn) {
	defer turn.end()
	text, memory := strings.TrimSpace(said.Content), turn.memory
	select {
	case <-turn.ready:
	case <-time.After(turnPatience):
		if needsNoMemory(text) {
			memory = new(answer.Memory)
		} else {
			<-turn.ready
		}
	}

	result, reply := b.respond(ctx, text, memory)
	if reply != "" {
		b.say(ctx, said.dialect, reply)
	}
	if <-turn.ready; result != nil {
		turn.memory.Keep(result)
	}
}

// respond returns what to remember and what to say. For chatter there is neither.
func (b *Bot) respond(ctx context.Context, text string, memory *answer.Memory) (*answer.Answer, string) {
	if isIdiom(text) {
		return nil, ""
	}
	reader := answer.Reader{Gate: b.gate} // with no agents, since anyone may be in the room
	if asksForQuantity(text) {
		reader.Model = b.Model
	}
	reading, err := reader.Read(ctx, text, memory)
	if refusal, ok := errors.AsType[*ast.Error](err); ok && isFlawedCalculation(refusal, memory) {
		return nil, apology(refusal)
	}
	if failure, ok := errors.AsType[*llm.Error](err); ok && ctx.Err() == nil {
		b.Log.Print(failure)
	}
	program := reading.Graph() // only a call could leave it without one
	if err != nil || program == nil || !isCalculation(reading, program) {
		return nil, ""
	}

	result, err := b.calculate(ctx, reading, program, memory)
	if refusal, ok := errors.AsType[*ast.Error](err); ok {
		return nil, apology(refusal)
	}
	if err != nil {
		if ctx.Err() == nil {
			b.Log.Print(b.Link.quote(err.Error()))
		}
		return nil, "Sorry, the calculation could not be run just now." // the room need not know our hosts
	}
	subject := askedName(program)
	if result.Name != answer.Ans {
		subject = result.Name
	} else if subject == "" {
		subject = reading.String()
	}
	reply := answer.Brief(subject) + " = " + shorten.Counted(ast.FormatData(result.Value), maxAnswer)
	if note := eval.Note(result.Value); note != "" {
		reply += " (" + note + ")"
	}
	return result, reply
}

// calculate gives the true value, where the router's is 0.30000000000000004, but
// only once the router has run the plan and agreed.
func (b *Bot) calculate(ctx context.Context, reading answer.Reading, program *graph.Graph, memory *answer.Memory) (result *answer.Answer, err error) {
	var plan *planner.Plan
	err = b.gate.Compile(ctx, program.Source, func(ctx context.Context) error {
		if result, err = reading.Evaluate(ctx, memory); err != nil {
			return err
		}
		if plan, err = planner.Arrange(ctx, program, b.Planning); err != nil {
			return err
		}
		if len(plan.Tasks) > maxTasks {
			return &ast.Error{Code: ast.CodeLimit, Message: fmt.Sprintf("that takes %d tasks, and I run %d at most", len(plan.Tasks), maxTasks)}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, runPatience)
	defer cancel()
	_, err = client.Run(ctx, b.Router, plan, client.Options{AgentID: b.AgentID})
	return result, err
}

// apology words a refusal on one line, with the hint if that is about spelling.
// It offers no remedy, since nobody in the room can change the bot's settings.
func apology(refusal *ast.Error) string {
	text := "Sorry, " + refusal.Message
	if hint, _, _ := strings.Cut(refusal.Hint, "\n"); hint != "" && (refusal.Code == ast.CodeAmbiguous || refusal.Code == ast.CodeSyntax) {
		text += "; " + hint
	}
	return answer.Brief(text)
}
