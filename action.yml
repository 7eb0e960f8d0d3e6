name: kemproof
description: >-
  Runs Tamarin, ProVerif, Coq or EasyCrypt on a claims file, and fails unless each lemma comes to
  what is claimed.

inputs:
  claims:
    description: The claims file.
    default: claims.toml
  shard:
    description: I/N runs part I of N.
    default: 1/1
  slow:
    description: With "true", the slow tier runs too.
    default: "false"
  cache:
    description: With "false", every lemma is proved afresh, and nothing is kept.
    default: "true"

outputs:
  results:
    description: The path of the results, as JSON.
    value: ${{ runner.temp }}/kemproof-results.json

runs:
  using: composite
  steps:
    - name: Find the provers that the claims need
      id: needs
      shell: bash
      env:
        CLAIMS: ${{ inputs.claims }}
        SHARD: ${{ inputs.shard }}
      run: |
        echo "key=kemproof-$(sha256sum <<< "$CLAIMS $SHARD" | cut -c 1-16)" >> "$GITHUB_OUTPUT"
        provers=$(python3 "$GITHUB_ACTION_PATH/kemproof" list --provers --claims "$CLAIMS")
        echo "provers=${provers//$'\n'/ }" >> "$GITHUB_OUTPUT"
        if [[ $provers == *proverif* ]] && ! command -v proverif && ! command -v nix; then
          echo "nix=true" >> "$GITHUB_OUTPUT"
        fi

    - name: Install Nix, which has a prebuilt ProVerif
      if: ${{ steps.needs.outputs.nix == 'true' }}
      uses: cachix/install-nix-action@v31

    - name: Install the provers
      shell: bash
      env:
        PROVERS: ${{ steps.needs.outputs.provers }}
        KEMPROOF_CACHE: ${{ runner.temp }}/kemproof
      run: |
        for prover in $PROVERS; do
          python3 "$GITHUB_ACTION_PATH/kemproof" setup --prover "$prover"
        done

    - name: Restore the verdicts
      id: verdicts
      if: ${{ inputs.cache == 'true' }}
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/kemproof/results
        key: ${{ steps.needs.outputs.key }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.needs.outputs.key }}-

    - name: Prove
      shell: bash
      env:
        CLAIMS: ${{ inputs.claims }}
        SHARD: ${{ inputs.shard }}
        SLOW: ${{ inputs.slow }}
        CACHE: ${{ inputs.cache }}
        RESULTS: ${{ runner.temp }}/kemproof-results.json
        KEMPROOF_CACHE: ${{ runner.temp }}/kemproof
      run: |
        options=(--claims "$CLAIMS" --shard "$SHARD" --json "$RESULTS" --require-all --github)
        case "$SLOW,$CACHE" in
          true,true) options+=(--slow) ;;
          true,false) options+=(--slow --no-cache) ;;
          false,false) options+=(--no-cache) ;;
          false,true) ;;
          *) echo "::error::The inputs slow and cache must each be true or false."; exit 2 ;;
        esac
        python3 "$GITHUB_ACTION_PATH/kemproof" prove "${options[@]}"

    - name: Keep the verdicts
      if: ${{ !cancelled() && steps.verdicts.outcome == 'success' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/kemproof/results
        key: ${{ steps.verdicts.outputs.cache-primary-key }}
