// Package table reads the rows of a CSV, TSV or xlsx file as people save them.
package table
