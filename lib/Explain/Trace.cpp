#include "movenext/Explain/Trace.h"

#include "movenext/Emit/Emit.h"

#include "llvm/ADT/DenseSet.h"

namespace movenext {
namespace json = llvm::json;

// Not static, because `json::parse` finds it by argument-dependent lookup.
// NOLINTNEXTLINE(misc-use-internal-linkage)
bool fromJSON(const json::Value &Line, TraceEvent &Event, json::Path Where) {
  json::ObjectMapper Read(Line, Where);
  return Read && Read.map("kind", Event.Kind) && Read.map("function", Event.Function) &&
         Read.map("call", Event.Call) && Read.map("state", Event.State) &&
         Read.map("line", Event.Line) && Read.map("thread", Event.Thread) &&
         Read.map("depth", Event.Depth) && Read.map("nanoseconds", Event.Nanoseconds) &&
         Read.map("printed", Event.Printed) && Read.map("values", Event.Values);
}

json::Object TraceEvent::valuesAsJSON() const {
  json::Object Result;
  for (const auto &[Field, Value] : Values) Result[Field] = Value;
  return Result;
}

llvm::Expected<std::vector<TraceEvent>> parseTraceLog(llvm::StringRef Log) {
  std::vector<TraceEvent> Events;
  while (Log.contains('\n')) {
    llvm::StringRef Line;
    std::tie(Line, Log) = Log.split('\n');
    llvm::Expected<TraceEvent> Event = json::parse<TraceEvent>(Line, "trace event");
    if (!Event) return Event.takeError();
    Events.push_back(std::move(*Event));
  }
  return Events;
}

namespace {

class ChromeWriter {
public:
  ChromeWriter(const ir::Unit &Traced, json::OStream &Out) : Out(Out) {
    for (const ir::Function &Fn : Traced.Functions) Names[traceId(Fn)] = Fn.Name;
  }

  void write(llvm::ArrayRef<TraceEvent> Events) {
    for (const TraceEvent &Event : Events) {
      if (Threads.insert(Event.Thread).second)
        put("M", "thread_name", Event,
            {{"args", json::Object{{"name", "thread " + std::to_string(Event.Thread)}}}});
      if (Event.Kind == "ready")
        put("i", "did not pause", Event, {{"s", "t"}, {"args", details(Event)}});
      else if (Event.Kind == "start" || Event.Kind == "resume")
        enter(Event);
      else
        leave(Event);
    }
    // The program ended inside these. A slice that only begins is drawn as unfinished.
    for (const auto &[Call, Entry] : Running)
      put("B", Names.lookup(Entry->Function), *Entry, {{"args", details(*Entry)}});
  }

private:
  json::OStream &Out;
  llvm::DenseMap<int64_t, llvm::StringRef> Names;
  llvm::DenseSet<int64_t> Threads;
  std::map<int64_t, const TraceEvent *> Running, Paused;
  unsigned Arrows = 0;

  static double microseconds(int64_t Nanoseconds) { return static_cast<double>(Nanoseconds) / 1e3; }

  static json::Object details(const TraceEvent &Event) {
    return json::Object{{"event", Event.Kind},
                        {"call", Event.Call},
                        {"state", Event.State},
                        {"line", Event.Line},
                        {"values", Event.valuesAsJSON()}};
  }

  void put(llvm::StringRef Phase, llvm::StringRef Name, const TraceEvent &At,
           std::initializer_list<json::Object::KV> Own) {
    json::Object Entry(Own);
    Entry["ph"] = Phase;
    Entry["name"] = Name;
    Entry["cat"] = "movenext";
    Entry["pid"] = 1;
    Entry["tid"] = At.Thread;
    Entry["ts"] = microseconds(At.Nanoseconds);
    Out.value(std::move(Entry));
  }

  void enter(const TraceEvent &Event) {
    Running[Event.Call] = &Event;
    const auto Pause = Paused.extract(Event.Call);
    if (!Pause) return;
    // An arrow starts from the slice that holds its time, which the slice's very end does not.
    TraceEvent Tail = *Pause.mapped();
    --Tail.Nanoseconds;
    put("s", "await", Tail, {{"id", ++Arrows}});
    put("f", "await", Event, {{"id", Arrows}, {"bp", "e"}});
  }

  void leave(const TraceEvent &Event) {
    const auto Entry = Running.extract(Event.Call);
    if (!Entry) return;
    const TraceEvent &Begin = *Entry.mapped();
    put("X", Names.lookup(Event.Function), Begin,
        {{"dur", microseconds(Event.Nanoseconds - Begin.Nanoseconds)},
         {"args", json::Object{{"from", details(Begin)}, {"to", details(Event)}}}});
    if (Event.Kind == "suspend") Paused[Event.Call] = &Event;
  }
};

} // namespace

void writeChromeTrace(llvm::ArrayRef<TraceEvent> Events, const ir::Unit &Traced,
                      llvm::raw_ostream &Out) {
  json::OStream Stream(Out);
  Stream.object([&] {
    Stream.attributeArray("traceEvents", [&] { ChromeWriter(Traced, Stream).write(Events); });
  });
  Out << "\n";
}

} // namespace movenext
