package prove

import "context"

func (p *proof) tryMutants(ctx context.Context) error { return nil }
