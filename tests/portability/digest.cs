// Opens a world through P/Invoke, as a Unity script would, and checks its digest twice: from a query, and from the
// patches that C# callbacks are given on .NET's own threads.
using System;
using System.Runtime.InteropServices;
using System.Threading;

static class Digest {
    struct Rect { public double minX, minZ, maxX, maxZ; }
    struct View { public UIntPtr size; public ulong id; public double x, y, z; }
    // It ends early, as an older header's would.
    struct Box { public UIntPtr size; public int kind; public double x, z, radius, halfX, halfZ; }
#pragma warning disable 649  // Sward fills it in.
    struct Patch {
        public UIntPtr size;
        public ulong chunk, variety;
        public float minX, minY, minZ, maxX, maxY, maxZ;
        public UIntPtr count;
        public IntPtr transforms, plants;
        public double x, y, z;
    }
#pragma warning restore 649

    delegate int Prepare(IntPtr user, ref Patch patch, out ulong name);
    delegate void Show(IntPtr user, ulong name);
    delegate void Release(IntPtr user, ulong name, int wasShown);
    delegate void Run(IntPtr user, ulong task);

    struct SystemDesc {
        public UIntPtr size;
        public ulong grass;
        public IntPtr user;
        public Prepare prepare;
        public Show show;
        public Release release;
        public IntPtr condition;
        public Run run;
        public IntPtr log;
        public uint threads;
        public int wantPlants;
        public ulong backend;
    }

    const string Library = "sward_c";
    [DllImport(Library)] static extern IntPtr sward_error();
    [DllImport(Library)] static extern int sward_destroy(ulong handle);
    [DllImport(Library)] static extern int sward_set(ulong handle, string name, string value);
    [DllImport(Library)] static extern int sward_world_open(string path, out ulong grass);
    [DllImport(Library)] static extern int sward_world_chunks(ulong world, ref Rect rect, uint quads, [Out] int[] range);
    [DllImport(Library)] static extern int sward_world_chunk(ulong world, int x, int z, uint quads, out ulong ground);
    [DllImport(Library)] static extern int sward_system_create(ref SystemDesc desc, out ulong system);
    [DllImport(Library)] static extern int sward_run_task(ulong task);
    [DllImport(Library)] static extern int sward_add_chunk(ulong system, ulong id, ulong ground);
    [DllImport(Library)] static extern int sward_set_view(ulong system, ref View view);
    [DllImport(Library)] static extern int sward_settle(ulong system, double seconds, out int end);
    [DllImport(Library)] static extern int sward_plants_in(ulong system, ref Box box, int quality, out IntPtr plants, out UIntPtr count);
    [DllImport(Library)] static extern int sward_digest(IntPtr plants, UIntPtr count, out ulong digest);

    static void Check(int result) {
        if (result != 0) throw new Exception(Marshal.PtrToStringAnsi(sward_error()));
    }

    static UIntPtr SizeOf<T>() { return (UIntPtr)Marshal.SizeOf(typeof(T)); }

    // Each patch is named by its digest, so the sum of the names that are shown is the world's.
    static ulong shown;

    // A static field keeps the delegates from the garbage collector.
    static SystemDesc desc = new SystemDesc {
        size = SizeOf<SystemDesc>(),
        prepare = (IntPtr user, ref Patch patch, out ulong name) => sward_digest(patch.plants, patch.count, out name),
        show = (user, name) => { shown += name; },
        release = (user, name, wasShown) => { if (wasShown != 0) shown -= name; },
        run = (user, task) => ThreadPool.QueueUserWorkItem(_ => Check(sward_run_task(task))),
        backend = 0, user = IntPtr.Zero, log = IntPtr.Zero, threads = 0, wantPlants = 1,
    };

    static int Main(string[] arguments) {
        ulong system, ground, queried, id = 0;
        Check(sward_world_open(arguments[0], out desc.grass));
        Check(sward_system_create(ref desc, out system));
        var region = new Rect { minX = -50, minZ = -50, maxX = 70, maxZ = 50 };
        var range = new int[4];
        Check(sward_world_chunks(desc.grass, ref region, 16, range));
        for (int z = range[1]; z < range[3]; ++z) {
            for (int x = range[0]; x < range[2]; ++x) {
                Check(sward_world_chunk(desc.grass, x, z, 16, out ground));
                Check(sward_add_chunk(system, ++id, ground));
                Check(sward_destroy(ground));
            }
        }

        var box = new Box { size = SizeOf<Box>(), kind = 1, x = 10, z = 0, radius = 0, halfX = 60, halfZ = 50 };
        IntPtr plants;
        UIntPtr count;
        Check(sward_plants_in(system, ref box, 3, out plants, out count));
        Check(sward_digest(plants, count, out queried));

        var view = new View { size = SizeOf<View>(), id = 0, x = 10, y = 5, z = 0 };
        int end;
        Check(sward_set(system, "grass.cull_scale", "4"));
        Check(sward_set_view(system, ref view));
        Check(sward_settle(system, 60, out end));
        Console.WriteLine("{0} plants: {1:x16} queried, {2:x16} shown", count, queried, shown);
        const ulong pinned = 0xf2512b8c22d30069;
        bool match = end == 0 && queried == pinned && shown == pinned;
        Check(sward_destroy(system));
        Check(sward_destroy(desc.grass));
        return match && shown == 0 ? 0 : 1;
    }
}
