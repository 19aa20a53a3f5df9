// Package catalogue lists the built-in protocols. Each has an outline, lemmas,
// and at least one rule whose switching changes a verdict.
package catalogue
