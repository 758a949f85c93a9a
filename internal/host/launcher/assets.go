package launcher

import (
	"context"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/internal/format/assets"
)

// watchAssets tells an application of changes to the files that it reads from now on.
func watchAssets(a *app.App) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	if files, ok := a.Config().Host.Assets.(interface{ Track() *assets.Changes }); ok {
		go files.Track().Watch(ctx, a.AssetChanged)
	}
	return stop
}
