package formulary

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/kaiseki-nlp/kaiseki/sdk/table"
	"github.com/kaiseki-nlp/kaiseki/sdk/text"
)

// The headings of a list's columns, the likeliest first.
var (
	nameHeadings       = []string{"品名", "薬品名", "医薬品名", "薬剤名", "商品名", "販売名", "製品名", "採用薬品名", "採用薬", "薬品名称", "医薬品名称", "名称", "略称", "略語", "name", "product", "brand", "drug"}
	ingredientHeadings = []string{"成分名", "一般名", "一般名称", "一般的名称", "成分", "有効成分", "generic", "generic name", "ingredient", "ingredients"}
	classHeadings      = []string{"薬効分類名", "薬効分類名称", "薬効分類", "薬効", "分類", "class"}
	codeHeadings       = []string{"薬価基準収載医薬品コード", "YJコード", "個別医薬品コード", "薬価コード", "厚労省コード", "薬効分類コード", "薬効分類番号", "YJ code"}
)

// A Product is a row of a list of drugs, in normal form. Any field but Name may be empty.
type Product struct {
	Name, Ingredients, Class string
	// Code is the price list's, whose first three digits are the class.
	Code string
}

// Read returns the products of a CSV, TSV or xlsx file: the ministry's price list, or a formulary.
// It reads each sheet that has a heading for the products' names or their ingredients. The warnings say what it did not read.
func Read(path, encoding string) (products []Product, warnings []string, err error) {
	r, err := table.Open(path, table.Options{Encoding: encoding})
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	for range r.EachSheet() {
		more, err := readSheet(r)
		if err != nil {
			return nil, nil, err
		}
		if products = append(products, more...); more == nil {
			warnings = append(warnings, r.Place(1)+": this sheet has no column for a drug's name, and was not read")
		}
	}
	if products == nil {
		return nil, nil, fmt.Errorf("%s lists no drugs; it needs a column headed %s or name, and may have %s and %s",
			path, nameHeadings[0], ingredientHeadings[0], classHeadings[2])
	}
	return products, append(warnings, r.Unread()...), nil
}

func readSheet(r *table.Reader) ([]Product, error) {
	var products []Product
	var names []int
	var above table.Row
	ingredients, class, code := -1, -1, -1
	for {
		row, err := r.Next()
		if errors.Is(err, io.EOF) {
			return products, nil
		} else if err != nil {
			return nil, err
		}
		// A title may stand above the headings, and they may be repeated on each page.
		if i := row.Column(ingredientHeadings...); i >= 0 || row.Column(nameHeadings...) >= 0 {
			names, above = nameColumns(row), table.Row{}
			ingredients, class, code = i, row.Column(classHeadings...), row.Column(codeHeadings...)
			continue
		}
		// The products of one ingredient or class often share a merged cell.
		for _, c := range []int{ingredients, class} {
			if row.Cell(c) == "" && above.Cell(c) != "" && r.MergedWithAbove(row.Line, c) {
				row.CopyCell(above, c)
			}
		}
		above = row
		cell := func(c int) string {
			// A failed lookup leaves #N/A, which a CSV file has as text.
			if value := strings.TrimSpace(text.Normalize(row.Cell(c))); row.Kind(c) != table.Error && value != "#N/A" {
				return value
			}
			return ""
		}
		first := len(products)
		for _, c := range names {
			if p := (Product{cell(c), cell(ingredients), cell(class), cell(code)}); p.Name != "" {
				// With no ingredients, an abbreviation stands for the product beside it.
				if len(products) > first && p.Ingredients == "" {
					for _, shorter := range shortNames(products[first].Name) {
						p.Ingredients = shorter
					}
				}
				products = append(products, p)
			}
		}
		if name := cell(ingredients); len(products) == first && name != "" {
			products = append(products, Product{name, name, cell(class), cell(code)})
		}
	}
}

// nameColumns returns every column of a header that names the drug, such as its full name and its abbreviation.
func nameColumns(header table.Row) (columns []int) {
	for _, heading := range nameHeadings {
		if c := header.Column(heading); c >= 0 {
			columns = append(columns, c)
		}
	}
	return columns
}
