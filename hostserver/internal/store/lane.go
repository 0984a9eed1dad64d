package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"hash/crc32"
	"runtime"
	"slices"
	"time"
)

// Owners of writes that belong to no agent. No agent has such an id.
const (
	Operator = "operator" // agents made with the bootstrap token
	Public   = "public"   // the issuance of grants
)

const (
	maxBatch = 64
	maxQueue = 10 * time.Second // the longest that a write waits for its lane
)

// A lane is one writer. It commits all the writes that are waiting in one
// transaction, so that they share one flush to disk. A transaction holds a
// single lock, its lane's, so writers do not wait for each other in a circle.
type lane struct {
	store      *Store
	number     int
	jobs       chan *job
	conn       *sql.Conn // nil until needed, and after a failure
	statements map[string]*sql.Stmt
}

type job struct {
	change func(*Tx) error
	result error
	done   chan struct{}
}

// A Tx reads and changes the records of one owner.
type Tx struct {
	Reader
	counts  map[countKey]int64
	changed bool
}

// Write runs change and returns once its work is on disk, or wholly undone.
// Changes of one owner run one at a time, across all replicas. A change may run
// more than once, and if it refuses it should do so before it writes.
func (s *Store) Write(ctx context.Context, owner string, change func(*Tx) error) error {
	l := s.lanes[crc32.ChecksumIEEE([]byte(owner))%uint32(len(s.lanes))]
	j := &job{change: change, done: make(chan struct{})}
	patience := time.NewTimer(maxQueue)
	defer patience.Stop()
	select {
	case l.jobs <- j:
		<-j.done
		return j.result
	case <-ctx.Done():
		return ctx.Err()
	case <-patience.C:
		return unavailable(errors.New("writes are queuing up"))
	case <-s.closing:
		return unavailable(errors.New("the store is closed"))
	}
}

func (l *lane) run() {
	defer l.disconnect()
	for {
		select {
		case first := <-l.jobs:
			l.settle(l.gather(first))
		case <-l.store.closing:
			return
		}
	}
}

func (l *lane) gather(first *job) []*job {
	// Requests that are ready to run get their turn first, and so join this
	// batch. With none, this costs nothing, unlike a fixed wait.
	runtime.Gosched()
	batch := []*job{first}
	for len(batch) < maxBatch {
		select {
		case next := <-l.jobs:
			batch = append(batch, next)
		default:
			return batch
		}
	}
	return batch
}

// settle commits a batch and answers its jobs. Even a refusal waits for the
// commit, since it may rest on what an earlier job of the batch wrote.
func (l *lane) settle(batch []*job) {
	for len(batch) > 0 {
		culprit, err := l.commit(batch)
		if err != nil {
			l.disconnect()
			l.store.failed.Store(true)
		}
		if culprit >= 0 {
			close(batch[culprit].done)
			batch = slices.Delete(batch, culprit, culprit+1)
			continue
		}
		for _, j := range batch {
			if err != nil {
				j.result = err
			}
			close(j.done)
		}
		return
	}
}

// commit runs a batch in one transaction. If one job spoils it, that job's
// index is returned and the others may be tried again; else the index is -1.
func (l *lane) commit(batch []*job) (culprit int, err error) {
	ctx, cancel := within(context.Background(), l.store.dialect.timeout)
	defer cancel()
	if err := l.begin(ctx); err != nil {
		return -1, unavailable(err)
	}
	tx := &Tx{Reader: Reader{ctx: ctx, prepare: l.prepare}, counts: map[countKey]int64{}}
	for i, j := range batch {
		tx.changed = false
		j.result = tx.attempt(j.change)
		if j.result != nil && (tx.changed || errors.Is(j.result, ErrUnavailable)) {
			return i, j.result
		}
	}
	if err := tx.saveCounts(l.number); err != nil {
		return -1, err
	}
	_, err = l.conn.ExecContext(ctx, "COMMIT")
	return -1, unavailable(err)
}

// begin replaces a kept connection that turns out to be dead, as it is after
// the database has restarted.
func (l *lane) begin(ctx context.Context) (err error) {
	statement := l.store.dialect.begin(l.number)
	if l.conn != nil {
		if _, err = l.conn.ExecContext(ctx, statement); err == nil {
			return nil
		}
		l.disconnect()
	}
	if l.conn, err = l.store.writers.Conn(ctx); err != nil {
		return err
	}
	l.statements = map[string]*sql.Stmt{}
	_, err = l.conn.ExecContext(ctx, statement)
	return err
}

// disconnect closes the connection for good, which undoes an open transaction
// whatever state it is in.
func (l *lane) disconnect() {
	if l.conn == nil {
		return
	}
	for _, statement := range l.statements {
		_ = statement.Close()
	}
	_ = l.conn.Raw(func(any) error { return driver.ErrBadConn })
	l.conn, l.statements = nil, nil
}

func (l *lane) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement := l.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := l.conn.PrepareContext(ctx, query)
	if err == nil {
		l.statements[query] = statement
	}
	return statement, err
}

// attempt keeps a panic in one request from ending the writer, and with it the process.
func (tx *Tx) attempt(change func(*Tx) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			tx.changed, err = true, fmt.Errorf("panic in a write: %v", cause)
		}
	}()
	return change(tx)
}

func (tx *Tx) exec(query string, arguments ...any) (rows int64, err error) {
	tx.changed = true
	statement, err := tx.prepare(tx.ctx, query)
	if err != nil {
		return 0, unavailable(err)
	}
	result, err := statement.ExecContext(tx.ctx, arguments...)
	if err != nil {
		return 0, unavailable(err)
	}
	rows, err = result.RowsAffected()
	return rows, unavailable(err)
}
