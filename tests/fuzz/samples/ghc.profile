# callgrind format
version: 1
creator: gccost-0.1.0
# gccost {"record":"format","version":1}
# gccost {"record":"process","run":1,"origin":1,"is_launcher":0,"is_first":1,"is_helper":0,"execs":0,"workers":0,"untraced_forks":0,"ending":"exit","number":0,"lacks_stack":0,"wants_sites":1,"wants_audit":1}
pid: 7
cmd: ./prog
positions: line
events: Ir GcIr MutIr CausedIr

ob=???
fl=???
fn=(1) (root)
0 0 0 0 196856063

ob=/src/prog
fl=???
fn=(2) createThread
0 114 0 114 39931

ob=/src/prog
fl=???
fn=(3) evacuate
0 1232334497 1075200078 157134419 878304084

# gccost {"record":"dump","pid":7,"part":1,"is_last":1,"trigger":"Program termination","thread":null,"holds_process":1,"has_gaps":0}
# gccost {"record":"runtime","name":"ghc","title":"GHC","version":null,"mode":"non-threaded","can_measure":["sites"]}
# gccost {"record":"part","name":"program","cost":{"Ir":155191077}}
# gccost {"record":"part","name":"barrier","cost":{"Ir":1834693}}
# gccost {"record":"part","name":"alloc","cost":{"Ir":108763}}
# gccost {"record":"phase","name":"minor","cost":{"Ir":563858816}}
# gccost {"record":"phase","name":"roots","cost":{"Ir":156535}}
# gccost {"record":"phase","name":"copy","cost":{"Ir":511127242}}
# gccost {"record":"phase","name":"weak","cost":{"Ir":24859}}
# gccost {"record":"phase","name":"finalise","cost":{"Ir":2252}}
# gccost {"record":"phase","name":"heap","cost":{"Ir":5383}}
# gccost {"record":"phase","name":"entry","cost":{"Ir":24991}}
# gccost {"record":"calls","counts":[0,2,10445687]}
# gccost {"record":"library","functions":[1,2,3]}
# gccost {"record":"definitions","lines":[0,0,0],"names":[]}
# gccost {"record":"collections","minor":84,"major":9,"compactions":0}
# gccost {"record":"generations","generations":[{"collections":84,"Ir":561568228,"examined":null,"freed":null},{"collections":9,"Ir":513628836,"examined":null,"freed":null}]}
# gccost {"record":"note","text":"Heap checks and the updating of thunks count as the program, and so do foreign calls."}
# gccost {"record":"note","text":"Haskell's jumps are shown as calls from StgRun."}
# gccost {"record":"sites","off":null,"off_id":null,"has_lines":1}
# gccost {"record":"site","id":1,"function":2,"file":null,"line":null,"allocated":256,"promoted":128,"major":0,"caused":{"Ir":82435497},"causes":{"promotion":81922012,"allocation":513485},"peak_live":128,"live_at_peak":15,"live_at_exit":0,"died_young":128,"died_promoted":128,"died_major":0,"died_at_end":0,"last_allocated":999,"last_promoted":16,"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":783,"copied":1039,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"site","id":52,"name":"Main.(local) [I#]","file":"/src/Sites.hs","line":43,"allocated":1200000,"promoted":1199490,"major":0,"caused":{"Ir":206110040},"causes":{"promotion":205981780,"allocation":128260},"peak_live":1199490,"live_at_peak":1199490,"live_at_exit":0,"died_young":510,"died_promoted":1199490,"died_major":0,"died_at_end":0,"last_allocated":476,"last_promoted":495,"block":{"kind":"record","words":2},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":3193996,"copied":5575018,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"site","id":54,"name":"Main.(local) [function]","file":"/src/Sites.hs","line":49,"allocated":1200000,"promoted":1177124,"major":0,"caused":{"Ir":191756644},"causes":{"promotion":191628384,"allocation":128260},"peak_live":859428,"live_at_peak":821318,"live_at_exit":0,"died_young":22876,"died_promoted":1177124,"died_major":0,"died_at_end":0,"last_allocated":476,"last_promoted":457,"block":{"kind":"closure","words":2},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":2800926,"copied":5173862,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"site","id":55,"name":"Data.IORef.modifyIORef1 [thunk]","file":null,"line":null,"allocated":2400000,"promoted":2400000,"major":0,"caused":{"Ir":398041834},"causes":{"promotion":397785313,"allocation":256521},"peak_live":2021318,"live_at_peak":2021318,"live_at_exit":0,"died_young":0,"died_promoted":2021318,"died_major":0,"died_at_end":0,"last_allocated":476,"last_promoted":495,"block":{"kind":"thunk","words":4},"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":5980534,"copied":10753470,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"site","id":79,"name":"(the stack)","file":null,"line":null,"allocated":2494464,"promoted":2359296,"major":0,"caused":{"Ir":196856063},"causes":{"stack":196589436,"allocation":266627},"peak_live":786432,"live_at_peak":786432,"live_at_exit":0,"died_young":135168,"died_promoted":2359296,"died_major":0,"died_at_end":0,"last_allocated":834,"last_promoted":813,"boxed_float":0,"boxed_integer":0,"boxed_promoted":0,"marked":524288,"copied":0,"marked_integer":0,"promoted_dead":null}
# gccost {"record":"paths","frames":[],"calls":[0,1,0,52,0,54,0,55,0,79],"paths":[[1,82435497,256,128,0,15,0],[2,206110040,1200000,1199490,0,1199490,0],[3,191756644,1200000,1177124,0,821318,0],[4,398041834,2400000,2400000,0,2021318,0],[5,196856063,2494464,2359296,0,786432,0]]}
# gccost {"record":"heap","cycle":4,"Ir":65646812,"time":51,"heap":1572864,"live":522236,"sites":[[52,130086],[54,130596],[55,261192]],"paths":[]}
# gccost {"record":"heap","cycle":5,"Ir":126970729,"time":87,"heap":2490368,"live":895996,"sites":[[52,223526],[54,224036],[55,448072]],"paths":[]}
# gccost {"record":"heap","cycle":6,"Ir":221186703,"time":137,"heap":3932160,"live":1419260,"sites":[[52,354342],[54,354852],[55,709704]],"paths":[]}
# gccost {"record":"heap","cycle":7,"Ir":372753741,"time":215,"heap":6160384,"live":2241532,"sites":[[52,559910],[54,560420],[55,1120840]],"paths":[]}
# gccost {"record":"heap","cycle":8,"Ir":602335106,"time":329,"heap":9437184,"live":3437564,"sites":[[52,858918],[54,859428],[55,1718856]],"paths":[]}
# gccost {"record":"heap","cycle":9,"Ir":956768706,"time":571,"heap":12582912,"live":4831983,"sites":[[52,1199490],[54,821318],[55,2021318],[79,786432]],"paths":[]}
# gccost {"record":"heap","cycle":10,"Ir":1231144723,"time":1000,"heap":12582912,"live":5552,"sites":[],"paths":[]}
# gccost {"record":"heap","cycle":null,"Ir":1232330439,"time":1000,"heap":1179648,"live":5552,"sites":[],"paths":[]}
# gccost {"record":"memory","peak_live_words":4831983,"peak_live_bytes":38655864,"peak_heap_words":12582912,"peak_c_bytes":null,"peak_resident_bytes":103600128,"space_overhead":null,"resident":{"live":38655864,"free_heap":62007432,"minor_heaps":0,"c":null,"stacks":20480,"other":2916352},"end":{"live_words":5552,"live_c_bytes":null,"resident_bytes":103600128,"heap_bytes":100663296}}
# gccost {"record":"fibers","dropped":[]}
# gccost {"record":"audit","unchecked":[]}
totals: 1232334611 1075200078 157134533 1075200078
