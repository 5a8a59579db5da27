package lower

import (
	"sync"

	"github.com/calcc-dev/calcc/internal/library/prelude"
)

type library struct{ byName map[string][]*function }

var theLibrary = sync.OnceValue(func() *library {
	lib := &library{map[string][]*function{}}
	made := map[*prelude.Function]*function{}
	for _, key := range prelude.Keys() {
		for _, p := range prelude.Lookup(key) {
			if made[p] == nil {
				form, _ := p.Form()
				made[p] = &function{name: p.Name, params: p.Params, rest: p.Rest, source: p.Source, op: p.Op, isOperation: p.IsOperation, isHelper: p.IsHelper, takesLists: p.TakesLists, form: form}
			}
			lib.byName[key] = append(lib.byName[key], made[p])
		}
	}
	return lib
})
