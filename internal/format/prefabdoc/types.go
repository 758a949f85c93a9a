package prefabdoc

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/jsondoc"
	"github.com/facet-engine/facet/internal/nearest"
	"github.com/facet-engine/facet/transform"
)

// The names of members that the document itself gives a meaning to.
const (
	ContainerMember  = "ContainerEntity"
	EntitiesMember   = "Entities"
	InstancesMember  = "Instances"
	ComponentsMember = "Components"
	SourceMember     = "Source"
	PatchesMember    = "Patches"
	ActiveMember     = "IsRuntimeActive"
	TemplateMember   = "m_template"
	ParentMember     = "Parent Entity"
	OrderMember      = "Child Entity Order"
	oldOrderMember   = "ChildEntityOrderEntryArray"
)

// TransformTypeName is the $type of a stored transform.
const TransformTypeName = editorTransformUUID + " TransformComponent"

const editorTransformUUID = "{27F1E1A1-8D9D-4C3B-BD3A-AFB9762449C0}"

type (
	noFields   struct{}
	editorOnly struct{ IsEditorOnly bool }
	lock       struct{ Locked bool }
	visibility struct{ VisibilityFlag bool }
	childOrder struct {
		Order    []entity.ID     `name:"Child Entity Order"`
		OldOrder []oldOrderEntry `name:"ChildEntityOrderEntryArray"`
	}
	oldOrderEntry struct {
		Entity    entity.ID `name:"EntityId"`
		SortIndex uint64
	}
)

// O3DE's bookkeeping types, which every library knows and which yield nothing.
var (
	WrapperType    = bookkeeping(noFields{}, "GenericComponentWrapper", "{68D358CA-89B9-4730-8BA6-E181DEA28FDE}")
	EditorOnlyType = bookkeeping(editorOnly{}, "EditorOnlyEntityComponent", "{22A16F1D-6D49-422D-AAE9-91AE45B5D3E7}")
	SortType       = bookkeeping(childOrder{}, "EditorEntitySortComponent", "{6EA1E03D-68B2-466D-97F7-83998C8C27F0}")
	LockType       = bookkeeping(lock{}, "EditorLockComponent", "{C3A169C9-7EFB-4D6C-8710-3591680D0936}")
	VisibilityType = bookkeeping(visibility{true}, "EditorVisibilityComponent", "{88E08E78-5C2F-4943-9F73-C115E6FFAB43}")
	DisabledType   = bookkeeping(noFields{}, "EditorDisabledCompositionComponent", "{E77AE6AC-897D-4035-8353-637449B6DCFB}")
	PendingType    = bookkeeping(noFields{}, "EditorPendingCompositionComponent", "{D40FCB35-153D-45B3-AF6D-7BA576D8AFBB}")
	ContainerType  = bookkeeping(noFields{}, "EditorPrefabComponent", "{756E5F9C-3E08-4F8D-855C-A5AEEFB6FCDD}")

	bookkeepingTypes = []entity.Type{
		WrapperType, EditorOnlyType, SortType, LockType, VisibilityType, DisabledType, PendingType, ContainerType,
		bookkeeping(noFields{}, "EditorInspectorComponent", "{47DE3DDA-50C5-4F50-B1DB-BA4AE66AB056}"),
		bookkeeping(noFields{}, "EditorEntityIconComponent", "{E15D42C2-912D-466F-9547-E7E948CE2D7D}"),
		bookkeeping(noFields{}, "SelectionComponent", "{A7CBE7BC-9B4A-47DC-962F-1BFAE85DBF3A}"),
	}
)

func bookkeeping[T any](defaults T, name, id string) entity.Type {
	return entity.DefineData(defaults, entity.Descriptor{Name: name, UUID: id, Kind: entity.Editor})
}

// partialUUIDs are O3DE's own types. O3DE stores more members for them than
// their Go forms have, so one that is unknown is no mistake.
var partialUUIDs = []string{
	"{22B10178-39B6-4C12-BB37-77DB45FDD3B6}", // transform
	"{2933FB4F-B3DA-4CD1-8106-F37300730777}", // non-uniform scale
	"{5272B56C-6CCC-4118-8539-D881F463ACD1}", // tags
	"{5181117D-CD69-4C05-8804-C1FBE5F0C00F}", // comment
	"{2ADD9043-48E8-4263-859A-72E0024372BF}", // box
	"{2EA56CBF-63C8-41D9-84D5-0EC2BECE748E}", // sphere
	"{06B6C9BE-3648-4DA2-9892-755636EF6E19}", // capsule
	"{D5FC4745-3C75-47D9-8C10-9F89502487DE}", // cylinder
	"{CA11DA46-29FF-4083-B5F6-E02C3A8C3A3D}", // editor camera
	"{E2DC7EB8-02D1-4E6D-BFE4-CE652FCB7C7F}", // camera
	"{FD429282-A075-4966-857F-D0BBF186CFE6}", // primitive collider
	"{2389DDC7-871B-42C6-9C95-2A679DDA0158}", // shape collider
	"{F361E19D-34C7-4E70-BF1B-909F48305702}", // character controller
	"{DA884366-E00D-496B-A9C3-9CBF08B3537E}", // static rigid body
	"{F2478E6B-001A-4006-9D7E-DCB5A6B041DD}", // rigid body
}

// A storedType is what the text of a $type stands for.
type storedType struct {
	name        string      // without the UUID
	t           entity.Type // nil if unknown
	bookkeeping bool
	partial     bool
}

// A typeTable resolves $type, once for each spelling.
type typeTable struct {
	registered *entity.Registry
	builtIn    []entity.Type
	resolved   sync.Map // string to *storedType
}

func (tt *typeTable) lookup(text string) *storedType {
	if st, ok := tt.resolved.Load(text); ok {
		return st.(*storedType)
	}
	st := tt.resolve(strings.Clone(text))
	tt.resolved.Store(strings.Clone(text), st)
	return st
}

func (tt *typeTable) resolve(text string) *storedType {
	st := &storedType{name: strings.TrimSpace(text)}
	matches := func(t entity.Type) bool { return strings.EqualFold(t.Name(), st.name) }
	braced, name, _ := strings.Cut(st.name, "}")
	if id, err := uuid.Parse(strings.TrimPrefix(braced, "{")); err == nil && strings.HasPrefix(braced, "{") {
		canonical := "{" + strings.ToUpper(id.String()) + "}"
		if name = strings.TrimSpace(name); name != "" {
			st.name = name
		}
		if canonical == editorTransformUUID {
			canonical = transform.Type.Descriptor().UUID
		}
		st.t = tt.registered.ByUUID(canonical)
		matches = func(t entity.Type) bool { return t.Descriptor().UUID == canonical }
	} else {
		st.t = tt.registered.ByName(st.name)
	}
	if i := slices.IndexFunc(tt.builtIn, matches); st.t == nil && i >= 0 {
		st.t = tt.builtIn[i]
	}
	if st.t != nil {
		if strings.HasPrefix(st.name, "{") {
			st.name = st.t.Name()
		}
		st.bookkeeping = slices.Contains(bookkeepingTypes, st.t)
		st.partial = st.bookkeeping || slices.Contains(partialUUIDs, st.t.Descriptor().UUID)
	}
	return st
}

// nearest returns the known type that a name is a likely typo of, or "". Most
// of O3DE's names begin and end alike, so that is no sign of one.
func (tt *typeTable) nearest(name string) string {
	stem := func(name string) string { return strings.TrimSuffix(strings.TrimPrefix(name, "Editor"), "Component") }
	if runtime, ok := strings.CutPrefix(name, "Editor"); ok && tt.registered.ByName(runtime) != nil {
		return "" // the editor form of a known type
	}
	var names, stems []string
	for _, t := range slices.Concat(tt.registered.Types(), tt.builtIn) {
		names, stems = append(names, t.Name()), append(stems, stem(t.Name()))
	}
	near := nearest.Within(2, stem(name), stems)
	if near == "" {
		return nearest.Within(1, name, names)
	}
	// An editor form and its runtime one have the same stem.
	return cmp.Or(nearest.Within(2, name, names), names[slices.Index(stems, near)])
}

// of returns the type of a stored component and the object that holds its
// properties, which is inside it if it is a wrapper.
func (tt *typeTable) of(component *jsondoc.Node) (*storedType, *jsondoc.Node) {
	st := tt.lookup(component.Get("$type").Text())
	if inner := component.Get(TemplateMember); st.t == WrapperType && inner.Kind() == jsondoc.Object {
		return tt.lookup(inner.Get("$type").Text()), inner
	}
	return st, component
}

// held names the member in which a type keeps components off their entity, if it does.
func held(t entity.Type) (member string, state State) {
	switch t {
	case PendingType:
		return "PendingComponents", Pending
	case DisabledType:
		return "DisabledComponents", Disabled
	default:
		return "", Live
	}
}
