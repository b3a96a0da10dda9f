package mutation

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/schema"
)

// witnessesFile is where, in the output folder, `cupel suggest` leaves what it found for later runs.
const witnessesFile = "witnesses.json"

// Witnesses are facts about the code alone, so they hold while nothing but tests has changed.
type witnesses struct {
	// Code identifies all files but the tests.
	Code string `json:"code"`
	// Found has each witness by its mutant's id, and an empty one for a mutant that is likely equivalent.
	Found map[string]string `json:"found"`
	Weak  map[string]bool   `json:"weak"`
	// Patched has the hash of each test file as the patch makes it, and Run the start of the run that the patch is for.
	Patched map[string]string `json:"patched"`
	Run     time.Time         `json:"run"`
}

// readWitnesses finds none in a file that is missing or damaged: they can be searched for again.
func readWitnesses(out string) (kept witnesses) {
	if text, err := os.ReadFile(filepath.Join(out, witnessesFile)); out == "" || err != nil || json.Unmarshal(text, &kept) != nil {
		return witnesses{}
	}
	return kept
}

func codeOf(plugins *engine.Registry, tree *world.Snapshot) string {
	code := tree.Overlay(&world.Snapshot{}, func(entry world.Entry) bool {
		return !entry.Installed && slices.ContainsFunc(plugins.Languages, func(language *engine.Language) bool {
			return language == plugins.LanguageOf(entry.Path) && language.IsTestSide != nil && language.IsTestSide(entry.Path)
		})
	})
	return fmt.Sprintf("%x", sha256.Sum256([]byte(code.Fingerprint(false)+code.Fingerprint(true))))
}

// recallWitnesses gives missed mutants what an earlier search found of them, as far as that still holds.
func (b *block) recallWitnesses(tree *world.Snapshot, mutants *schema.Mutants) *schema.Mutants {
	kept := readWitnesses(b.call.Out)
	if len(kept.Found) == 0 || b.call.NoCache || kept.Code != codeOf(b.call.Plugins, tree) {
		kept.Found = nil
	}
	for _, mutant := range pick(mutants, func(mutant schema.Mutant) bool { return mutant.Status.Missed() }) {
		witness, found := kept.Found[mutant.ID]
		mutant.Witness, mutant.WeakWitness, mutant.LikelyEquivalent = witness, found && kept.Weak[mutant.ID], found && witness == ""
	}
	return mutants
}
