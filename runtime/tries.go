package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
)

const (
	// maxTries is how often a login is tried in each form, plain or encrypted.
	maxTries = 3
	// A form is tried again after one to two such pauses, so that bots that failed together come back apart.
	retryPause = 250 * time.Millisecond
)

// Login connects, chooses a shard and a character, and returns once the player is in the world.
// The context bounds only the login: the connection lasts until it fails or Close is called.
//
// If the shard stalls or hangs up, the login is tried up to three times in each form that
// Config.Encryption allows. Once a shard has called the password wrong, this client never sends it
// again, and every later Login returns the same error.
//
// A login sends the seed, picks a shard, follows the relay, and picks or creates a character. With
// [EncryptionAuto] the other form follows if the shard hangs up, stalls, or refuses with a reason that
// is not about the account, and the next login starts with the form that worked. Subscribers see the
// packets of every try. A shard that hangs up on a wrong password without saying so gets it in every try.
func (c *Client) Login(ctx context.Context) error {
	if err := c.config.check(); err != nil {
		return fmt.Errorf("login: %w", err)
	}
	s, plan, err := c.startSession(ctx)
	if err != nil {
		return err
	}
	for {
		err := c.try(ctx, s, plan.pause())
		if err == nil {
			return nil
		}
		again := plan.note(s, err) && ctx.Err() == nil
		next := c.fail(s, plan, again)
		if next == nil {
			return plan.err()
		}
		c.config.Logger.Warn("trying the login again", "error", err)
		s = next
	}
}

// try runs a login in a new session, and leaves that running if it succeeds.
func (c *Client) try(ctx context.Context, s *session, pause time.Duration) error {
	detach := context.AfterFunc(ctx, func() { s.end(context.Cause(ctx)) })
	s.spawn(func() { c.deliver(s) })
	s.spawn(func() { c.watch(s) })
	s.sleep(pause)
	c.mu.Lock()
	c.world.restart()
	c.codec.Server = uo.ServerFamilyRunuo
	c.notify()
	c.mu.Unlock()

	err := c.login(s)
	if !detach() && err == nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		return err
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	s.entered = true
	c.post(&uo.ViewRange{Tiles: maxViewRange})
	c.post(&uo.StatusRequest{Kind: uo.StatusKindStats, Serial: c.world.player.Serial})
	c.notify()
	go func() { c.finish(s, c.read(s, s.conn)) }()
	return nil
}

func (c *Client) startSession(ctx context.Context) (*session, *loginPlan, error) {
	c.mu.Lock()
	previous := c.session
	c.closed = false
	c.mu.Unlock()
	if previous != nil {
		if previous.ctx.Err() == nil {
			return nil, nil, ErrLoggedIn
		}
		select {
		case <-previous.finished:
		case <-ctx.Done():
			return nil, nil, context.Cause(ctx)
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.session != previous:
		return nil, nil, ErrLoggedIn
	case c.closed:
		return nil, nil, ErrClosed
	case previous != nil && previous.wrongPassword != nil:
		return nil, nil, previous.wrongPassword
	}
	plan := newLoginPlan(c.config.Encryption, previous)
	c.session = newSession(c.config.Clock)
	c.session.encryption = plan.forms[0]
	return c.session, plan, nil
}

// fail finishes the session of a try, and returns that of the next, or nil. The next is in place
// before this one ends, so that Close, Wait and a second Login see one login throughout.
func (c *Client) fail(s *session, plan *loginPlan, again bool) *session {
	c.mu.Lock()
	if again && c.closed {
		plan.last = ErrClosed
	} else if again {
		s.next = newSession(c.config.Clock)
		s.next.encryption, s.next.created = plan.forms[0], s.created
		c.session = s.next
	}
	if isDenial(plan.last, uo.LoginDenialWrongPassword) {
		s.wrongPassword = plan.last
	}
	c.mu.Unlock()
	c.finish(s, plan.err())
	return s.next
}

// A loginPlan says which tries of a login are left.
type loginPlan struct {
	forms    []Encryption                  // on or off: those that the shard may take, the next to try first
	failures [len(encryptionNames)][]error // by form
	last     error                         // if it ends the login by itself
}

func newLoginPlan(choice Encryption, previous *session) *loginPlan {
	p := &loginPlan{forms: []Encryption{choice}}
	if choice == EncryptionAuto {
		p.forms = []Encryption{EncryptionOff, EncryptionOn}
		if previous != nil && previous.understood && previous.encryption == EncryptionOn {
			slices.Reverse(p.forms) // Sphere bans an address for too many connections
		}
	}
	return p
}

func (p *loginPlan) pause() time.Duration {
	if len(p.failures[p.forms[0]]) == 0 {
		return 0
	}
	return retryPause + rand.N(retryPause)
}

// note takes a try that failed, and reports whether another is due.
func (p *loginPlan) note(s *session, err error) (again bool) {
	form := s.encryption
	p.forms = p.forms[1:]
	if s.understood {
		own := p.failures[form]
		*p = loginPlan{} // the other form is of no more interest
		p.failures[form] = own
	}
	unanswered := errors.Is(err, ErrHungUp) || errors.Is(err, ErrSilent)
	// Sphere refuses the wrong form with the reason that it has for all but the account.
	wrongForm := !s.understood && isDenial(err, uo.LoginDenialOther, uo.LoginDenialCommunicationError)
	if !unanswered && !wrongForm {
		p.last = err
		return false
	}
	p.failures[form] = append(p.failures[form], err)
	if unanswered && len(p.failures[form]) < maxTries {
		p.forms = append(p.forms, form)
	}
	return len(p.forms) > 0
}

// err says why the login has failed so far.
func (p *loginPlan) err() error {
	plain, encrypted := lastOf(p.failures[EncryptionOff]), lastOf(p.failures[EncryptionOn])
	earlier := cmp.Or(plain, encrypted)
	if plain != nil && encrypted != nil {
		earlier = fmt.Errorf("%w; with encryption: %w", plain, encrypted)
	}
	if earlier != nil && errors.Is(p.last, context.DeadlineExceeded) {
		return fmt.Errorf("%w; before that: %s", p.last, earlier.Error())
	}
	return cmp.Or(p.last, earlier)
}

func lastOf(failures []error) error {
	switch n := len(failures); n {
	case 0:
		return nil
	case 1:
		return failures[0]
	default:
		return fmt.Errorf("%w (tried %d times)", failures[n-1], n)
	}
}

func isDenial(err error, reasons ...uo.LoginDenial) bool {
	var refusal *AccountError
	return errors.As(err, &refusal) && slices.Contains(reasons, refusal.Reason)
}
