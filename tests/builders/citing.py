"""Small collections that define and cite in different ways: their files, and the links between those."""

from textwrap import dedent

COLLECTIONS = {}


def add(name, files, *links):
    """Each link is `mentioning entry | span | defining entry | identifier`."""
    wanted = {tuple(part.strip() for part in link.split("|")) for link in links}
    COLLECTIONS[name] = ({file: dedent(text).lstrip("\n") for file, text in files.items()}, wanted)


add(
    "an identifier on a line under its heading",
    {
        "wishes.md": """
            # Wishes
            ## Opening the gate
            `req~gate.opens-by-card~1`

            The gate opens for a known card.
            ## Closing the gate
            `req~gate.closes~2`

            The gate closes by itself.
            """,
        "build.md": """
            # Build
            ## The card reader
            `dsn~reader~1`

            Covers:

            * [`req~gate.opens-by-card~1`](wishes.md#opening-the-gate)
            * `req~gate.closes~1`

            An example:

            ```
            ## Closing
            `req~gate.closes~2`
            ```
            """,
    },
    "build | req~gate.opens-by-card~1 | wishes | req~gate.opens-by-card~1",
    "build | req~gate.closes~2 | wishes | req~gate.closes~2",
)
add(
    "a field in each chapter, and a list of them all",
    {
        "probe-ports.md": "# Probe the ports\n\n|ID|\n|--|\n|NET-SCAN-01|\n\nThen go on to NET-SCAN-02.\n",
        "probe-names.md": "# Probe the names\n\n**ID:** NET-SCAN-02\n\nAsk the resolver.\n",
        "all-probes.md": """
            # All probes

            | ID | Name |
            |---|---|
            | NET-SCAN-01 | Probe the ports |
            | NET-SCAN-02 | Probe the names |
            | NET-SCAN-03 | Probe the routes |
            """,
    },
    "all-probes | NET-SCAN-01 | probe-ports | NET-SCAN-01",
    "all-probes | NET-SCAN-02 | probe-names | NET-SCAN-02",
    "probe-ports | NET-SCAN-02 | probe-names | NET-SCAN-02",
)
add(
    "a table of controls, quoted in headings and lists",
    {
        "kitchen.md": """
            # Kitchen

            | # | Code | Description |
            | - | - | - |
            | **7.1** | FOOD‑COLD‑1 | The fridge stays below five degrees. |
            | **7.2** | FOOD‑COLD‑2 | The freezer has an alarm. |
            | **7.10** | FOOD‑COLD‑10 | Deliveries are put away at once. |
            """,
        "inspecting.md": """
            # Inspecting
            ## Reading the dial (FOOD-COLD-1 and FOOD COLD 2)

            - FOOD-COLD-1: The fridge stays below five degrees.
            - FOOD-COLD-10: Deliveries are put away at once.
            - FOOD-HEAT-4: Soup is kept hot.
            """,
        "auditing.md": "# Auditing\n\nSoup falls under FOOD-HEAT-4.\n",
    },
    "inspecting | FOOD-COLD-1 | kitchen | FOOD‑COLD‑1",
    "inspecting | FOOD COLD 2 | kitchen | FOOD‑COLD‑2",
    "inspecting | FOOD-COLD-10 | kitchen | FOOD‑COLD‑10",
)
add(
    "headings that a test plan and a matrix repeat",
    {
        "lift.md": """
            # Lift
            ### LIFT-001: Doors
            The doors shall reopen when blocked.
            ### LIFT-002: Alarm
            The alarm shall work without mains power.
            """,
        "lift-tests.md": "# Lift tests\n### LIFT-001: Block them\nUse a box.\n### LIFT-002: Cut it\nPull the fuse.\n",
        "lift-links.md": "# Links\n\n| Item | Parent |\n|-|-|\n| LIFT-2 | LIFT-001 |\n",
    },
    "lift-tests | LIFT-001 | lift | LIFT-001",
    "lift-tests | LIFT-002 | lift | LIFT-002",
    "lift-links | LIFT-2 | lift | LIFT-002",
    "lift-links | LIFT-001 | lift | LIFT-001",
)
add(
    "bold list items, enhancements and ranges",
    {
        "access.md": """
            # Access

            - **KC-2** Keys are signed for.
            - **KC-2(1)** Master keys are signed for twice.
            - **KC-3** Lost keys are reported.
            - **KC-4** Locks are changed yearly.
            """,
        "porter.md": "# Porter\n\nFollow KC-2 (1) and KC-3–KC-4. Keep a KC-2-compliant book. KC-30 is not ours.\n",
    },
    "porter | KC-2 (1) | access | KC-2(1)",
    "porter | KC-3 | access | KC-3",
    "porter | KC-4 | access | KC-4",
    "porter | KC-2 | access | KC-2",
)
add(
    "a numbered series of documents that cite each other's sections",
    {
        "hn0041.txt": """
            Harbour Notice: 41                                  March 2030

            1.  Scope

               Moorings only.

            2.1.  Buoys

               Buoys are orange.

            2.2.  Chains

               Chains are checked yearly, as
               [HN0007] also says.
            """,
        "hn0052.txt": """
            Harbour Notice: 52                                  April 2031

            2.1.  Fees

               Pay for a buoy (Sections 2.1 and 2.2 of [MOOR]), but not as in
               Section 2.2 of HN 7. See also HN 41, Section 1.

            3.  References

            [MOOR]  The harbour master, "Moorings", HN
                    41, March 2030.

            [HN0007]  The harbour master, "Lights", HN 7, May 2020.
            """,
    },
    "hn0052 | HN 41 | hn0041 | HN 41",
    "hn0052 | [MOOR] | hn0041 | HN 41",
    "hn0052 | Sections 2.1 | hn0041 | 2.1",
    "hn0052 | 2.2 | hn0041 | 2.2",
    "hn0052 | Section 1 | hn0041 | 1",
)
add(
    "a file for each requirement, and directives",
    {
        "SYS001.yml": "active: true\nlinks: []\ntext: The clock shall strike the hours.\n",
        "SYS002.yml": "active: true\nlinks:\n- SYS001: null\ntext: The clock shall be silent at night.\n",
        "bells.rst": """
            Bells
            =====

            .. spec:: The hammer
               :id: BELL_HAMMER
               :links: SYS001

               It falls once for each hour.
            """,
        "tower.md": "# Tower\n\nOil BELL\\_HAMMER in spring.\n",
    },
    "sys002 | SYS001 | sys001 | SYS001",
    "bells | SYS001 | sys001 | SYS001",
    "tower | BELL_HAMMER | bells | BELL_HAMMER",
)
add(
    "rows numbered under a lettered heading",
    {
        "boats.md": """
            # Boats
            ## W4.1 Hulls

            | # | Description |
            |-|-|
            | **4.1.1** | Verify that the hull is dry. |
            | **4.1.2** | Verify that the bung is in. |

            ## W4.2 Sails
            """,
        "launching.md": "# Launching\n\nW4.1.2 comes first. The app is at version 4.1.1.\n",
    },
    "launching | W4.1.2 | boats | 4.1.2",
)
add(
    "part numbers without letters, and codes of no one make",
    {
        "stock.csv": "Art.-Nr.;Name;Price\n10-2234-01;Hinge;12,50\n883412;Brass handle;4,10\nZK77/2;Lock;30,00\n",
        "joiner.md": "# Joiner\n\nFit 10-2234-01 and ZK77/2.\nThe handle is 883412.\nWe sold 883412 doors in 2030.\n",
    },
    "joiner | 10-2234-01 | stock | 10-2234-01",
    "joiner | ZK77/2 | stock | ZK77/2",
    "joiner | 883412 | stock | 883412",
)
add(
    "two series that share their codes, and labels that every document has",
    {
        "garden.md": "## G-1 Roses\n## G-2 Lawn\n## G-3 Pond\n## G-4 Shed\n## G-5 Hedge\n## Step 1\n## Step 2\n",
        "garage.md": "# Garage\n## G-1 Ramp\n## G-2 Door\n## G-3 Bench\nSee G-1, G-4 and Step 2.\n",
        "visitor.md": "# Visitor\n\nThe roses are G-1.\nNobody knows G-2.\n",
    },
    "visitor | G-1 | garden | G-1",
)
add(
    "named requirements, and text without spaces",
    {
        "aims.md": "# Aims\n# AIM-quiet\nIt is quiet.\n# AIM-cheap\nIt is cheap.\n",
        "motor.md": "# 电机\n\npartof: [[AIM-quiet]]\n\n另见AIM-cheap的要求。\n",
    },
    "motor | AIM-quiet | aims | AIM-quiet",
    "motor | AIM-cheap | aims | AIM-cheap",
)
add(
    "anchors, braces, fields and tags after a sentence",
    {
        "radio.md": """
            # Radio
            ### <a name="rad-1"></a>[RAD-1] Tuning
            ### 3.2 Volume {#RAD-2}
            ### Requirement: RAD-3
            <a id="RAD-4"></a>**RAD-4** The set shall sleep.
            ### Aerial
            **UID**: RAD-5, **Status**: Active

            The dial shall glow. [DIAL-01]

            The dial shall dim. [DIAL-02]

            The dial shall click. [DIAL-03]
            """,
        "listener.md": "# Listener\n[RAD-1], RAD-2/RAD-3, RAD-4 and RAD-5 need DIAL-02.\n\n[RAD-1]: radio.md#tuning\n",
    },
    *(f"listener | RAD-{number} | radio | RAD-{number}" for number in range(1, 6)),
    "listener | DIAL-02 | radio | DIAL-02",
)
add(
    "a short code as each chapter's title, and an introduction that lists them",
    {
        "frost.md": "# H1: Frost\n\nWorse with H2.\n",
        "wind.md": "# H2: Wind\n\nSee also the first chapter.\n",
        "hazards.md": "# Hazards\n\n| Code | Name |\n|-|-|\n| H1 | Frost must be watched for. |\n| H2 | Wind |\n",
    },
    "frost | H2 | wind | H2",
    "hazards | H1 | frost | H1",
    "hazards | H2 | wind | H2",
)
add(
    "documents named for some of a list's parts",
    {
        "roof-parts.csv": "Code,Name\nTILE-101,Plain\nTILE-102,Ridge\nTILE-103,Vent tile\nTILE-104,Eaves tile\n",
        "TILE-101.md": "# A plain tile\n",
        "TILE-102.md": "# A ridge tile\n",
        "eaves.md": "# Data sheet\n\nPart no.: TILE104\n",
        "roofer.md": "# Roofer\n\n| ID | TILE-103 | TILE-104 |\n|-|-|-|\n| Count | 4 | 0 |\n",
    },
    "roof-parts | TILE-101 | tile-101 | TILE-101",
    "roof-parts | TILE-102 | tile-102 | TILE-102",
    "eaves | TILE104 | roof-parts | TILE-104",
    "roofer | TILE-103 | roof-parts | TILE-103",
    "roofer | TILE-104 | roof-parts | TILE-104",
)
