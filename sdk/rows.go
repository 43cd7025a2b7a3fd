package sdk

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A Table holds rows of string attributes for the spans of a whole batch to share, such as a
// tagger's analyses. A span then costs one number, in memory and on its way to the host.
type Table struct {
	// Attributes are all of type String.
	Attributes []Attribute
	// Cells holds the rows end to end. More may be appended while layers use the table, but none changed.
	Cells []string
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.Cells) / max(1, len(t.Attributes)) }

// Row returns row i, with a value for each attribute.
func (t *Table) Row(i int) []string {
	return t.Cells[i*len(t.Attributes) : (i+1)*len(t.Attributes)]
}

// A sharing ties a layer to a table, until something asks for its columns.
type sharing struct {
	table *Table
	rows  []uint32
	// Readers may ask at once, so the columns are filled under a lock.
	once  sync.Once
	ended atomic.Bool
}

// SetTable gives a layer that has all its spans, and no attributes yet, those of a table: span i has row
// rows[i]. It keeps the slice. The layer works as any other, and copies the values if it must.
func (l *Layer) SetTable(t *Table, rows []uint32) {
	if len(l.spec.Attributes) > 0 || len(rows) != len(l.ranges) {
		panic(Misuse("SetTable takes a layer with no attributes, and a row for each of its spans"))
	}
	l.spec.Attributes, l.ranges, l.sharing = t.Attributes, slices.Clip(l.ranges), &sharing{table: t, rows: rows}
}

// Table returns what SetTable was given, or nil once the layer has columns of its own.
func (l *Layer) Table() (t *Table, rows []uint32) {
	if l == nil || l.sharing == nil || l.sharing.ended.Load() {
		return nil, nil
	}
	return l.sharing.table, l.sharing.rows
}

// ownStrings gives the layer its own string columns, if it reads a table's.
func (l *Layer) ownStrings() {
	t, rows := l.Table()
	if t == nil {
		return
	}
	l.sharing.once.Do(func() {
		l.strings = make([]string, len(t.Attributes)*len(rows))
		for i, row := range rows {
			for column, value := range t.Row(int(row)) {
				l.strings[column*len(rows)+i] = value
			}
		}
		l.sharing.ended.Store(true)
	})
}
