import{j as Rs}from"./shared-5.js";import{a as Tt}from"./shared-6.js";import{a as V,b as E,c as M,d as Ts,e as Es,f as b,g as Is,h as ht,i as Et,j as yt,k as st,l as It,m as K,n as Cs,q as Ct,r as Os,u as js,v as Fs,w as Ps,x as Vs,y as Hs}from"./shared-7.js";import{a as Kt,c as Ns}from"./shared-11.js";import{a as Ss}from"./shared-12.js";import{a as As}from"./shared-13.js";import{a as j}from"./shared-14.js";import{a as G,b as dt}from"./shared-15.js";import{a as xs,b as w,c as O,f as _,h as _s,i as A,j as N}from"./shared-16.js";import{$a as x,Aa as hs,Da as H,Ea as a,F as os,G as cs,Ia as h,La as R,Ma as k,Na as F,Ra as q,Ta as ps,Ua as us,V as ls,Va as gs,Wa as U,Xa as mt,Ya as B,Za as Nt,a as p,b as g,c as v,e as n,jb as W,kb as fs,l as as,lb as tt,m as rs,mb as vs,nb as $s,ob as ys,pb as ws,qb as bs,r as ns,sb as ks,tb as D,va as ms,x as lt,xa as ds}from"./shared-17.js";var at={date_order:"How are its dates written?",sign:"How does it show purchases?",decimal_mark:"What marks its decimals?"},Ne={dmy:"Day first",mdy:"Month first",ymd:"Year first",purchases_negative:"As negative",purchases_positive:"As positive",".":"A point: 12.50",",":"A comma: 12,50"};function zt(l,d){return a`<div class="samples small">${d.map(({date:t,description:s,amount:e,currency:i})=>a`<span class="muted">${_(l,t)}</span>
      <span class="clip">${s}</span>
      <span class="end">${O(l,Math.abs(Number(e)),i)} ${Number(e)<0?"out":"in"}</span>`)}</div>`}function pt(l,d,t){return a`<div class="ways">${Object.entries(d).map(([s,e])=>a`<div class="card stack tight">${t(s,Ne[s]??s)}${zt(l,e)}</div>`)}</div>`}function Ot(l,{account:d,rows:t}){return a`<b>${d}</b> already has ${w(l,t,"row")} of this file, which would count twice.`}function jt(l,d,t=!0){return a`<label>Account
      <input name="account" list="accounts" ?required=${t} maxlength="100" pattern="\\s*[^.\\s\\/\\\\][^\\/\\\\]*" title="A name without slashes" autocomplete="off" />
      <span class="muted small">${d}</span>
    </label>
    <datalist id="accounts">${l.map(s=>a`<option value=${s}></option>`)}</datalist>`}var ut=H`
  .ways { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 280px), 1fr)); gap: 8px; }
  .ways > .card { padding: 12px; gap: 8px; }
  .ways button { align-self: start; }
  .ways label { flex-direction: row; align-items: center; gap: 8px; font-weight: 500; }
  .ways input { min-height: 0; }
  .samples { display: grid; grid-template-columns: auto minmax(0, 1fr) auto; gap: 2px 12px; }
`;function Ft(l,d,t){let s=t??l.hass.config.currency,e=new Intl.DisplayNames(l.hass.locale.language,{type:"currency"});j(l,{title:`Currency of ${d}`,body:a`<label>Currency
      <select name="currency">
        ${Intl.supportedValuesOf("currency").map(i=>a`<option value=${i} ?selected=${i===s}>${i}: ${e.of(i)}</option>`)}
      </select>
      <span class="muted small">For the transactions whose statement names none. No amount is converted.</span>
    </label>`,confirm:"Save",submit:({currency:i})=>b(l.hass,"set_currency",{account:d,currency:i})})}function Ms(l,{name:d}){j(l,{title:`Rename ${d}`,body:a`<label>Name <input name="name" required maxlength="100" .value=${d} /></label>`,confirm:"Rename",submit:({name:t})=>b(l.hass,"rename_account",{account:d,name:t})})}function qs(l,{name:d},t){j(l,{title:`Merge ${d}`,body:a`<label>Into <select name="into">${t.map(s=>a`<option value=${s}>${s}</option>`)}</select></label>
      <p>The two become one account. A transaction that both have counts once, with your notes from both.
        To part them again, move one's files to a new account.</p>`,confirm:"Merge",async submit({into:s}){let{repeats:e}=await b(l.hass,"merge_accounts",{account:d,into:s});mt(l,`Merged into ${s}. The two had ${w(l.hass,e,"transaction")} in common.`)}})}function Bs(l,{name:d,feeds:t},s){j(l,{title:`Remove ${d}?`,body:a`<p>This deletes its ${w(l.hass,s,"transaction")} and its statement files.
      ${t.length?"Its bank's connection no longer adds to it.":h}
      Your notes come back if you import the same rows again.</p>`,confirm:"Remove",danger:!0,submit:()=>b(l.hass,"remove_account",{account:d})})}async function Xt(l,d){let t=await b(l.hass,"remove_file",{path:d});return t.removed_transactions?`Removed, with ${w(l.hass,t.removed_transactions,"transaction")}.`:"Removed. No transaction went with it."}function Pt(l,{id:d,accounts:t}){let s=a`This deletes the file, and the transactions that no other file or connection lists.
    Your notes come back if you import the same rows again.`;j(l,{title:`Remove ${st(d)}?`,body:a`<p>${t.length?s:"This deletes the file. Nothing was imported from it."}</p>`,confirm:"Remove",danger:!0,submit:async()=>mt(l,await Xt(l,d))})}function Gs(l,{id:d},t){j(l,{title:`Move ${st(d)}`,body:jt(t,"Choose one, or name a new one. The file's transactions and your notes move along."),confirm:"Move",async submit({account:s}){let{problems:e,question:i,accounts:o}=await b(l.hass,"move_file",{path:d,account:s});mt(l,i?e[0]??"":`It is now in ${o.join(", ")||s}.`)}})}async function Ls(l,{id:d,folder:t}){let s=await b(l.hass,"preview_file",{path:d}),e=Object.entries(s.alternatives??{}),i=c=>s.read_as?.[c],o=c=>(m,f)=>a`<label><input type="radio" name=${c} value=${m} ?checked=${m===i(c)} />${f}</label>`,r=a`${e.map(([c,m])=>a`<p>${at[c]}</p>${pt(l.hass,m,o(c))}`)}
    <label style="flex-direction: row; gap: 8px"><input type="checkbox" name="alike" checked /> Also for the account's other files that had this question</label>`;j(l,{title:`How ${st(d)} is read`,body:e.length?r:a`<p>${s.problems[0]??"This file can only be read in one way."}</p>`,confirm:e.length?"Read again":void 0,async submit({alike:c,...m}){let f=Object.entries(m).filter(([C,T])=>T!==i(C)),y={account:t,file:d,only_this_file:!c};f.length&&await b(l.hass,"settle_account",{...y,...Object.fromEntries(f)})}})}var gt,S,Jt,z,Us,Zt,rt=class extends N{constructor(){super(...arguments);v(this,S);this.accounts=[];this.rights=new Set;v(this,gt,new x(this,E,async()=>{let[t,s]=await Promise.all([ht(this.hass,"statement_files","-last"),q(this.hass,"documents.sum",{...M,field:"amount",by:["account","currency"]})]);return{files:t,sums:s}}))}render(){let{value:t,error:s}=g(this,gt);if(!t)return D(s);let e=t.files.filter(({accounts:i})=>!i.length);return!this.accounts.length&&!e.length?a`<div class="card">${tt(rs,"No accounts yet","An account is made by its first statement, or by a bank's connection.")}</div>`:a`<div class="stack">
      ${this.accounts.map(i=>n(this,S,Us).call(this,i))}
      ${e.length?a`<section class="card list" aria-label="Not imported"><header><h3>Not imported</h3></header>${e.map(i=>n(this,S,Zt).call(this,i))}</section>`:h}
    </div>`}};gt=new WeakMap,S=new WeakSet,Jt=function(){return this.accounts.filter(({removed:t})=>!t).map(({name:t})=>t)},z=function(t,s,e,i=""){return this.rights.has(t)?a`<button class=${i} @click=${()=>this.attempt(async()=>e())}>${s}</button>`:h},Us=function(t){let{id:s,name:e,feeds:i,removed:o}=t,r=g(this,gt).value?.sums.filter(({key:T})=>T.account===e)??[],c=g(this,gt).value?.files.filter(({accounts:T})=>T.includes(s))??[],m=r.reduce((T,At)=>T+At.count,0),f=g(this,S,Jt).filter(T=>T!==e),y=[o?"Removed":w(this.hass,m,"transaction"),...r.map(({key:T})=>T.currency??"no currency"),i.length&&"connected to its bank"],C=o?n(this,S,z).call(this,"restore_account","Restore",()=>b(this.hass,"restore_account",{account:e})):[a`<button @click=${()=>U(this,"show",{...K,account:e})}>Show</button>`,n(this,S,z).call(this,"rename_account","Rename",()=>Ms(this,t)),n(this,S,z).call(this,"set_currency","Currency",()=>Ft(this,e,t.currency??r[0]?.key.currency)),f.length?n(this,S,z).call(this,"merge_accounts","Merge",()=>qs(this,t,f)):h,n(this,S,z).call(this,"remove_account","Remove account",()=>Bs(this,t,m),"danger")];return a`<section class="card list" aria-label=${e}>
      <header class="row wrap">
        <div class="grow"><h3>${e}</h3><p class="muted small">${y.filter(Boolean).join(" \xB7 ")}</p></div>
        ${C}
      </header>
      ${c.map(T=>n(this,S,Zt).call(this,T))}
    </section>`},Zt=function(t){let{id:s,rows:e,first:i,last:o,gone:r,problems:c,skipped:m=[]}=t,f=[e&&w(this.hass,e,"row"),i&&o&&`${_(this.hass,i)} to ${_(this.hass,o)}`,r&&"the file has been deleted"],y=(T,At)=>At.length?a`<details class="small" ?open=${!e}><summary>${T}</summary><ul>${At.map(Ae=>a`<li>${Ae}</li>`)}</ul></details>`:h,C=e&&!r&&t.folder&&this.rights.has("preview_file");return a`<div class="item wrap">
      <div class="grow">
        <p>${t.accounts.length?st(s):s.replace("statements/","")}</p>
        <p class="muted small">${f.filter(Boolean).join(" \xB7 ")}</p>
        ${y(w(this.hass,c.length,"problem"),c)}${y("Lines that moved no money",m)}
      </div>
      ${C?n(this,S,z).call(this,"settle_account","Read again",()=>Ls(this,t)):h}
      ${r?h:n(this,S,z).call(this,"move_file","Move",()=>Gs(this,t,g(this,S,Jt)))}
      ${n(this,S,z).call(this,"remove_file","Remove file",()=>Pt(this,t),"danger")}
    </div>`},rt.styles=[A,ut,H`
      .list > * > .grow { flex-basis: 220px; }
      .item > button:not(:hover) { background: none; }
    `],p([k({attribute:!1})],rt.prototype,"accounts",2),p([k({attribute:!1})],rt.prototype,"rights",2),rt=p([R("wcdcos-accounts")],rt);var Qt={scope:V,collection:"statement_files",where:{question:{in:[...Object.keys(at),"repeats"]},folder:{ne:null}}},Vt,L,wt,Ds,Ys,nt=class extends N{constructor(){super(...arguments);v(this,L);this.rights=new Set;this.busy=!1;v(this,Vt,new x(this,E,async()=>{let[t,s]=await Promise.all([G(this.hass,Qt),q(this.hass,"documents.sum",{...M,field:"amount",by:["account"],where:{currency:null}})]);return{files:t.documents,accounts:s.map(({key:e})=>e.account??"")}}))}render(){let{files:t=[],accounts:s=[]}=g(this,Vt).value??{};return this.toggleAttribute("empty",!t.length&&!s.length),a`<div class="stack">${t.map(e=>n(this,L,Ds).call(this,e))}${s.map(e=>n(this,L,Ys).call(this,e))}</div>`}};Vt=new WeakMap,L=new WeakSet,wt=function(t,s,e,i=""){let o=async()=>{this.busy=!0,await this.attempt(()=>b(this.hass,t,e)),this.busy=!1};return this.rights.has(t)?a`<button class=${i} ?disabled=${this.busy} @click=${o}>${s}</button>`:h},Ds=function(t){let{id:s,repeats:e}=t,i=t.question??"",o=s.split("/")[1],c=t.samples&&Object.keys(t.samples).length?t.samples:Object.fromEntries(t.choices.map(f=>[f,[]])),m=(f,y)=>n(this,L,wt).call(this,"settle_account",y,{account:o,file:s,[i]:f});return a`<div class="alert waiting stack" role="group" aria-label=${s}>
      <div class="row wrap">
        <p class="grow"><b>${st(s)}</b> for ${o} ${t.accounts.length?"has to be read again":"was not imported yet"}.
          ${e?Ot(this.hass,e):at[i]}</p>
        ${e&&n(this,L,wt).call(this,"move_file",`Move it to ${e.account}`,{path:s,account:e.account})}
        ${e&&n(this,L,wt).call(this,"import_file","Import anyway",{path:s,allow_repeats:!0})}
        ${this.rights.has("remove_file")?a`<button class="danger" ?disabled=${this.busy} @click=${()=>Pt(this,t)}>Discard</button>`:h}
      </div>
      ${!e&&c&&this.rights.has("settle_account")?pt(this.hass,c,m):h}
    </div>`},Ys=function(t){let{currency:s}=this.hass.config,e=this.rights.has("set_currency");return a`<div class="alert waiting row wrap" role="group" aria-label=${t}>
      <p class="grow"><b>${t}</b> names no currency, so it is added up apart. ${e?"Which is it in?":""}</p>
      ${s&&n(this,L,wt).call(this,"set_currency",s,{account:t,currency:s},"primary")}
      ${e?a`<button ?disabled=${this.busy} @click=${()=>Ft(this,t)}>Another…</button>`:h}
    </div>`},nt.styles=[A,ut,H`
      :host([empty]) { display: none; }
      .grow { flex-basis: 240px; }
    `],p([k({attribute:!1})],nt.prototype,"rights",2),p([F()],nt.prototype,"busy",2),nt=p([R("wcdcos-ledger-questions")],nt);var Ht,Mt,Ws,bt=class extends N{constructor(){super(...arguments);v(this,Mt);v(this,Ht,new x(this,E,()=>ht(this.hass,"recurring","next_date")))}render(){let{value:t,error:s}=g(this,Ht);return t?a`<div class="card list">
      ${t.length?t.map(i=>n(this,Mt,Ws).call(this,i)):tt(as,"No recurring charges","A charge shows here once it has come three times at a steady interval, or twice a year apart.")}
    </div>`:D(s)}};Ht=new WeakMap,Mt=new WeakSet,Ws=function({shop:t,account:s,amount:e,currency:i,every:o,varies:r,next_date:c,price_rise:m}){let f={...K,account:s,bar:{title:t,where:{shop:t}}};return a`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${()=>U(this,"show",f)}>${t}</button>
        <div class="muted small">Every ${o}, from ${s}</div>
        ${m?a`<span class="badge waiting">Up from ${O(this.hass,m.from,i)} on ${_(this.hass,m.date)}</span>`:h}
      </div>
      <div class="end">
        <div>${r?"Last ":""}${O(this.hass,e,i)}</div>
        <div class="muted small">Next expected ${_(this.hass,c)}</div>
      </div>
    </div>`},bt.styles=A,bt=p([R("wcdcos-recurring")],bt);var qt,Bt,Gt,kt=class extends N{constructor(){super(...arguments);v(this,qt,new x(this,["jobs"],async()=>(await q(this.hass,"jobs.list",{function:"accounting.sync",limit:1})).jobs[0]));v(this,Bt,new x(this,E,()=>dt(this.hass,{scope:V,collection:"state",id:"last_sync"})));v(this,Gt,new x(this,E,()=>G(this.hass,Qt)))}render(){let[t,s]=[g(this,qt).value,g(this,Bt).value],e=g(this,Gt).value?.documents??[],i=s?.problems.filter(({source:c})=>!e.some(({id:m})=>m===c))??[],o=t&&a`<a href=${B("jobs","run",t.job_id)}>See the run</a>`,r=t&&!t.finished_at;return a`<div class="stack">
      ${r?a`<div class="alert running stack tight" role="status">
              <p>Syncing. ${o}</p>${t.progress&&Rs(t.progress.done,t.progress.total)}
            </div>`:s&&a`<p class="muted small">Synced at ${_s(this.hass,s.finished_at)}${s.new_transactions?`: ${w(this.hass,s.new_transactions,"new transaction")}`:""}. ${o}</p>`}
      ${t?.state==="failed"?a`<div class="alert failed">The sync failed: ${t.error?.message} ${o}</div>`:h}
      ${i.length?a`<details class="alert waiting" ?open=${i.length<3}>
              <summary>${w(this.hass,i.length,"problem")} in the last sync</summary>
              <ul>${i.map(({source:c,message:m})=>a`<li><b>${c}</b>: ${m}</li>`)}</ul>
            </details>`:h}
    </div>`}};qt=new WeakMap,Bt=new WeakMap,Gt=new WeakMap,kt.styles=A,kt=p([R("wcdcos-sync-status")],kt);var zs=["date","account","amount","currency","description","shop","status","summary","items","note","receipts","id","category","counts_as"];function Ks(l){return`${zs.map(t=>{let s=[l[t]??""].flat().join("; ");return`"${t!=="amount"&&/^\s*[=+\-@]/.test(s)?"'":""}${s.replaceAll('"','""')}"`}).join(",")}\r
`}function Te({transfer:l,refund:d,amount:t}){return l||d?l?"transfer":"refund":t.startsWith("-")?"spending":"income"}async function Xs(l,d){let t={...await Ct(l,d),order_by:"date",limit:1e3},s=["\uFEFF",Ks(Object.fromEntries(zs.map(o=>[o,o])))],e;do{let o=await G(l,{...t,cursor:e});s.push(...o.documents.map(r=>Ks({...r,counts_as:Te(r)}))),e=o.cursor??void 0}while(e);let i=URL.createObjectURL(new Blob(s,{type:"text/csv"}));Object.assign(document.createElement("a"),{href:i,download:"transactions.csv"}).click(),setTimeout(()=>URL.revokeObjectURL(i),6e4)}var Ee=3,Lt,xt,ft,Js,Zs,X=class extends N{constructor(){super(...arguments);v(this,ft);this.near="";this.transactionId="";this.search="";this.picked="";v(this,Lt,new x(this,[],async()=>{let t={receipt_ids:{contains:this.picked},id:{ne:this.transactionId}};return this.picked?(await G(this.hass,{...M,where:t,limit:5})).documents:[]},()=>this.picked));v(this,xt,new x(this,[],()=>n(this,ft,Js).call(this),()=>this.search))}render(){let t=g(this,xt).value?.documents??[];return a`<div class="stack">
      <div class="row">${ws("Search receipts",s=>{this.search=s})}</div>
      ${D(g(this,xt).error)}
      <div class="card list" style="height: 320px; overflow: auto">
        ${Tt(t,({id:s})=>s,s=>a`<label class="item">
            <input type="radio" name="receipt" @change=${()=>n(this,ft,Zs).call(this,s.id)} />
            <div class="grow"><div class="clip">${s.merchant}</div><div class="clip muted small">${s.subject}</div></div>
            <div class="end">
              ${s.total&&O(this.hass,s.total,s.currency)}
              <div class="muted small">${s.date&&_(this.hass,s.date)}</div>
            </div>
          </label>`)}
        ${t.length?"":a`<p class="padded muted">No receipt was found. Upload it first, or try other words.</p>`}
      </div>
      ${g(this,Lt).value?.map(s=>a`<p class="alert waiting" role="status">
          This receipt is on <b>${s.shop}</b>, ${O(this.hass,s.amount,s.currency)}, ${_(this.hass,s.date)}.
          ${s.confirmed?"You confirmed it there, so it stays there too.":"Linking takes it from there, unless it covers both."}
        </p>`)}
    </div>`}};Lt=new WeakMap,xt=new WeakMap,ft=new WeakSet,Js=function(){let t=new Date(Date.parse(this.near)+Ee*864e5).toISOString().slice(0,10),s=this.search?{search:this.search}:{where:{date:{lte:t}}};return G(this.hass,{scope:V,collection:"receipts",...s,order_by:"-date",limit:30})},Zs=function(t){this.picked=t,U(this,"pick",t)},X.styles=A,p([k()],X.prototype,"near",2),p([k()],X.prototype,"transactionId",2),p([F()],X.prototype,"search",2),p([F()],X.prototype,"picked",2),X=p([R("wcdcos-receipt-picker")],X);var ct,$,Qs,ts,te,se,ot,ee,ie,ae,re,ne,oe,ce,J=class extends N{constructor(){super(...arguments);v(this,$);this.transactionId="";this.back="";this.rights=new Set;this.busy=!1;v(this,ct,new x(this,E,()=>n(this,$,Qs).call(this),()=>this.transactionId))}render(){if(!g(this,ct).value)return D(g(this,ct).error);let{row:t,other:s,receipts:e}=g(this,ct).value,i=this.back&&a`<a class="button round" href=${this.back} aria-label="Back to the list">${W(lt)}</a>`;if(!t)return a`<div class="card padded row"><p class="grow">This transaction is no longer in the ledger.</p>${i}</div>`;let o=r=>a`<ul>${r.map(c=>a`<li>${c}</li>`)}</ul>`;return a`<div class="card padded stack">
      <div class="row">
        <h3 class="grow">${t.shop}</h3>
        <h2 class="end">${O(this.hass,t.amount,t.currency)}</h2>
        ${i}
      </div>
      ${ys({Date:`${_(this.hass,t.date)}${t.hold?", not yet booked":""}`,Account:t.account,"Bank's text":t.description,Category:n(this,$,ts).call(this,t)&&yt(t.category??"other"),"Counts as":n(this,$,te).call(this,t,s),Bought:t.summary,Note:t.note,Status:a`${It(t)} ${t.confirmed?"confirmed":""}`})}
      ${t.reasons?.length?$s("Why this receipt",o(t.reasons)):h}
      <div class="row wrap">${n(this,$,se).call(this,t)}</div>
      ${e.map(({receipt:r,text:c})=>r&&n(this,$,ne).call(this,r,c))}
    </div>`}};ct=new WeakMap,$=new WeakSet,Qs=async function(){let t=(o,r)=>dt(this.hass,{...o,id:r}),s=await t(M,this.transactionId)??await t(Ts,this.transactionId),e=s?.transfer_with?await t(M,s.transfer_with):null,i=(s?.receipt_ids??[]).map(async o=>{let[r,c]=await Promise.all([dt(this.hass,{scope:V,collection:"receipts",id:o}),dt(this.hass,{scope:V,collection:"receipt_texts",id:o})]);return{receipt:r,text:c?.text}});return{row:s,other:e,receipts:await Promise.all(i)}},ts=function(t){return!t.transfer&&(Number(t.amount)<0||!!t.refund)},te=function(t,s){if(t.removed)return`Nothing: you ${t.removed} it`;if(t.refund)return"A refund, which lowers what you spent";if(!t.transfer)return"";let e=s&&a` ${Number(t.amount)<0?"to":"from"} <a href=${B("ledger","transactions",s.id)}>${s.account}</a>`;return a`A transfer${e}, neither spent nor received`},se=function(t){let s=this.busy||t.id!==this.transactionId,e=(r,c,m,f="")=>this.rights.has(r)?a`<button class=${f} ?disabled=${s} @click=${m}>${c}</button>`:h,i=(r,c,m={},f="")=>e(r,c,()=>n(this,$,ee).call(this,t,r,m),f);if(t.removed)return i("edit_transaction","Restore",{restore:!0},"primary");let o=t.note||t.confirmed||t.rejected.length||Object.keys(t.edits).length;return[t.status==="suggested"&&i("confirm_match","Confirm",{},"primary"),t.receipt_ids?.length&&i("reject_match","Wrong receipt",{},"danger"),e("link_receipt","Choose receipt",()=>n(this,$,oe).call(this,t)),e("edit_transaction","Edit",()=>n(this,$,ce).call(this,t)),n(this,$,ts).call(this,t)&&e("set_category","Category",()=>this.attempt(()=>n(this,$,ie).call(this,t))),i("mark_transfer",t.transfer?"Not a transfer":"Mark as transfer",{transfer:!t.transfer}),Number(t.amount)>0&&!t.transfer&&i("mark_refund",t.refund?"Not a refund":"Mark as refund",{refund:!t.refund}),o&&e("edit_transaction","Reset",()=>n(this,$,ae).call(this,t)),e("edit_transaction","Delete",()=>n(this,$,re).call(this,t),"danger")].map(r=>r||h)},ot=async function(t,s){let e=await b(this.hass,t,s);return await g(this,ct).refresh(),e},ee=async function(t,s,e){this.busy=!0;let i=await this.attempt(()=>n(this,$,ot).call(this,s,{transaction_id:t.id,...e}));this.busy=!1,i&&s.endsWith("_match")&&t.id===this.transactionId&&U(this,"reviewed")},ie=async function(t){let s=await Et(this.hass);j(this,{title:"Category",body:a`<label>Category <select name="category">
          <option value="">Let the ledger choose</option>
          ${s.map(e=>a`<option value=${e} ?selected=${e===t.category}>${yt(e)}</option>`)}
        </select></label>
        <label>Or a new one <input name="own" maxlength="40" autocomplete="off" /></label>
        <label style="flex-direction: row; gap: 8px">
          <input type="checkbox" name="all" ?checked=${!t.edits.category} /> For everything at ${t.shop}, also in future
        </label>`,confirm:"Save",submit:async({category:e,own:i,all:o})=>{let r={transaction_id:t.id,category:i?.trim()||e};await n(this,$,ot).call(this,"set_category",{...r,only_this:!o})}})},ae=function(t){j(this,{title:"Reset this transaction?",body:a`<p>Your note, edits and choice of receipt are forgotten, and it shows what the bank said.</p>`,confirm:"Reset",danger:!0,submit:()=>n(this,$,ot).call(this,"edit_transaction",{transaction_id:t.id,reset:!0})})},re=function(t){j(this,{title:"Delete this transaction?",body:a`<p>It stops counting, and no import brings it back. To restore it, choose “Deleted” in the list's filter.</p>`,confirm:"Delete",danger:!0,submit:()=>n(this,$,ot).call(this,"edit_transaction",{transaction_id:t.id,delete:!0})})},ne=function(t,s){let e=(i,o)=>a`<div class="row"><p class="grow">${i}</p><span class="end">${o&&O(this.hass,o,t.currency)}</span></div>`;return a`<article class="card padded stack" aria-label="Receipt">
      <div class="row">
        <span class="muted">${W(cs)}</span>
        <div class="grow">
          <p><b>${t.subject}</b></p>
          <p class="muted small">${t.sender}${t.date&&` \xB7 ${_(this.hass,t.date)}`}</p>
        </div>
      </div>
      <div>
        ${t.items.map(({name:i,quantity:o,amount:r})=>e(o>1?`${o} \xD7 ${i}`:i,r))}
        ${t.total&&a`<b>${e("Total",t.total)}</b>`}
      </div>
      ${s&&vs(s)}
    </article>`},oe=function(t){let s;j(this,{title:"Choose a receipt",body:a`<wcdcos-receipt-picker .hass=${this.hass} .near=${t.date} .transactionId=${t.id}
        @pick=${({detail:e})=>{s=e}}></wcdcos-receipt-picker>`,confirm:"Link",submit:async()=>{if(!s)throw new Error("Choose a receipt from the list.");let e={transaction_id:t.id,receipt:s},o=(await n(this,$,ot).call(this,"link_receipt",e)).taken_from.map(r=>`${r.shop}, ${_(this.hass,r.date)}`);o.length&&mt(this,`The receipt was taken from ${o.join(" and ")}.`)}})},ce=function(t){let s={merchant:t.shop,summary:t.summary??"",note:t.note??""},e=(i,o)=>a`<label>${o} <input name=${i} .value=${s[i]??""} /></label>`;j(this,{title:"Edit transaction",body:a`${e("merchant","Shop")}${e("summary","What was bought")}${e("note","Note")}`,confirm:"Save",submit:async i=>{let o=Object.entries(i).filter(([r,c])=>c!==s[r]?.replace(/[\r\n]/g,""));o.length&&await n(this,$,ot).call(this,"edit_transaction",{transaction_id:t.id,...Object.fromEntries(o)})}})},J.styles=A,p([k()],J.prototype,"transactionId",2),p([k()],J.prototype,"back",2),p([k({attribute:!1})],J.prototype,"rights",2),p([F()],J.prototype,"busy",2),J=p([R("wcdcos-transaction")],J);var le="Search shops, items, notes and amounts",vt,_t,St,I,ss,me,de,he,pe,ue,ge,Y=class extends N{constructor(){super(...arguments);v(this,I);this.page="transactions";this.accounts=[];this.rights=new Set;this.filter=K;v(this,vt,new Ss(this));v(this,_t,new x(this,E,()=>Promise.all([Os(this.hass),Et(this.hass)])));v(this,St,new x(this,E,()=>n(this,I,me).call(this),()=>g(this,vt).at(g(this,I,ss))))}render(){let t=g(this,St).value,s=t?.documents??[],e=this.chosen??s[0]?.id;return a`<div class="stack">
      ${this.page==="review"?h:n(this,I,de).call(this)}
      ${D(g(this,St).error)}
      ${t&&a`<div class=${e?"columns":""}>
          <div class="card list ${this.chosen?"beside":""}">
            ${s.length?n(this,I,he).call(this,t.total??0,t.units):n(this,I,ue).call(this)}
            ${Tt(s,({id:i})=>i,i=>n(this,I,pe).call(this,i,i.id===e))}
            ${g(this,vt).render(t.cursor)}
          </div>
          ${e&&a`<wcdcos-transaction class=${this.chosen?"":"beside"} .hass=${this.hass} .transactionId=${e} .rights=${this.rights}
              .back=${this.chosen?B("ledger",this.page):""} @reviewed=${()=>n(this,I,ge).call(this,s,e)}></wcdcos-transaction>`}
        </div>`}
    </div>`}};vt=new WeakMap,_t=new WeakMap,St=new WeakMap,I=new WeakSet,ss=function(){return this.page==="review"?{...K,kind:"suggested"}:this.filter},me=async function(){let{cursor:t,...s}=g(this,vt).at(g(this,I,ss)),e=await Ct(this.hass,s),[i,o]=await Promise.all([G(this.hass,{...e,cursor:t,order_by:"-date",limit:50,with_total:!0}),this.page==="review"||s.kind==="deleted"?[]:Fs(this.hass,e)]);return{...i,units:o}},de=function(){let{filter:t}=this,[s=[],e=[]]=g(this,_t).value??[],i=c=>U(this,"filter",{...t,...c}),o=(c,m,f,y)=>bs(c,[["",f],...y],t[m],C=>i({[m]:C})),r=Object.entries({...Es,...Cs});return a`<div class="row wrap ${this.chosen?"beside":""}">
      <input class="search" type="search" placeholder=${le} aria-label=${le} .defaultValue=${t.search}
        @input=${({target:c})=>i({search:c.value.trim()})} />
      ${js(this.hass,s,t.period,c=>i({period:c}))}
      ${o("Account","account","All accounts",this.accounts.map(c=>[c,c]))}
      ${o("Category","category","All categories",e.map(c=>[c,yt(c)]))}
      ${o("Status","kind","Any status",r.map(([c,{title:m}])=>[c,m]))}
      ${t.bar&&a`<button class="chip" aria-pressed="true" title="Show the others too" @click=${()=>i({bar:void 0})}>
          <span class="clip">${t.bar.title}</span>${W(lt)}</button>`}
      <button @click=${()=>this.attempt(()=>Xs(this.hass,t))}>${W(os)}Export</button>
    </div>`},he=function(t,s){let e=(i,o)=>{let r=s.flatMap(({currency:c,account:m,sums:f})=>{let y=Hs(f,o);return y?O(this.hass,y,c??`(${m})`):[]});return r.length?a`<span><span class="muted">${i}</span> ${r.join(" + ")}</span>`:h};return a`<header class="row wrap sum">
      <span class="grow muted">${w(this.hass,t,"transaction")}</span>
      ${e("Spent",Ps)}${e("Received",Vs)}
    </header>`},pe=function(t,s){let e=t.edits.summary?t.summary:t.items?.join(", ")||t.summary,i=t.transfer?"Transfer":t.refund&&"Refund";return a`<div class="item">
      <div class="grow">
        <a class="cover clip" href=${B("ledger",this.page,t.id)} aria-current=${s}>${t.shop}</a>
        <div class="clip muted small">${e||(t.description===t.shop?t.account:t.description)}</div>
      </div>
      ${i?a`<span class="badge">${i}</span>`:h}
      <span class=${t.status==="suggested"?"":"roomy"}>${t.status==="unmatched"||this.page==="review"?h:It(t)}</span>
      <div class="end" style="min-width: 84px">
        <div class=${t.transfer?"muted":Number(t.amount)>0?"income":""}>${O(this.hass,t.amount,t.currency)}</div>
        <div class="muted small">${_(this.hass,t.date)}</div>
      </div>
    </div>`},ue=function(){if(this.page==="review")return tt(ns,"Nothing to review","When a receipt only probably belongs to a transaction, it waits here for you.");if(g(this,_t).value?.[0].length||this.filter.kind)return tt(ls,"No such transactions","Try other words or another filter.");let t=a`Drop a bank statement (CSV, Excel, PDF, OFX, QIF, CAMT or MT940) and your receipts (.eml, .mbox or PDF) on this page,
      or <a href=${gs}>connect a bank and a mailbox</a>.`;return tt(ds,"No transactions yet",this.rights.has("upload")?t:"An administrator can add them.")},ge=function(t,s){if(this.page!=="review")return;let e=t[t.findIndex(({id:i})=>i===s)+1];Nt(e?B("ledger","review",e.id):B("ledger","review"),!0)},Y.styles=[A,H`
      .income { color: var(--success-color); }
      .sum { gap: 2px 16px; }
      .sum .grow { flex-basis: 110px; }
      .chip, select { max-width: 100%; }
      @container (min-width: 861px) {
        wcdcos-transaction { position: sticky; top: 8px; max-height: calc(100dvh - 80px); overflow: auto; }
      }
    `],p([k()],Y.prototype,"page",2),p([k()],Y.prototype,"chosen",2),p([k({attribute:!1})],Y.prototype,"accounts",2),p([k({attribute:!1})],Y.prototype,"rights",2),p([k({attribute:!1})],Y.prototype,"filter",2),Y=p([R("wcdcos-transactions")],Y);var fe=/\.(eml|mbox|json|jpe?g|png|webp|heic)$/i,Ie=/\.(pdf|zip|csv|xml)$/i,Ce=/order|invoice|receipt|rechnung|factu|^(?!.*(statement|auszug|relev|afschrift)).*\.pdf$/i,u,$e,et,Ut,Dt,es,ye,we,it,be,ke,xe,Z=class extends N{constructor(){super(...arguments);v(this,u);this.accounts=[];this.staged=[];this.outcomes=[];this.doing=""}add(t){let s=t.filter(({name:r})=>Ie.test(r)),e=t.filter(r=>!s.includes(r)),i=r=>a`<div class="row"><span class="grow clip">${r.name}</span>
      <select name="kind ${t.indexOf(r)}" aria-label=${r.name}>
        <option value="statement">Bank statement</option>
        <option value="mail" ?selected=${Ce.test(r.name)}>Receipt or orders</option>
      </select></div>`,o=e.length>5?` and ${e.length-5} more`:"";j(this,{title:"Add to the ledger",body:a`${t.every(({name:r})=>fe.test(r))?h:jt(this.accounts,"For statements: choose one, or name a new one. You see a preview first.",!1)}
        ${e.length?a`<p>${e.slice(0,5).map(({name:r})=>r).join(", ")}${o}</p>`:h}
        ${s.map(i)}`,confirm:"Upload",submit:async r=>{let c=t.filter((y,C)=>fe.test(y.name)||r[`kind ${C}`]==="mail"),m=t.filter(y=>!c.includes(y)),f=r.account?.trim()??"";if(m.length&&!f)throw new Error("Name the account that the statement is of.");n(this,u,$e).call(this,m,f,c)}})}render(){let{staged:t,outcomes:s,doing:e}=this,i=t.filter(({preview:r})=>r.rows&&!r.repeats?.length),o=async()=>{for(let r of i)await n(this,u,es).call(this,r)};return this.toggleAttribute("empty",!t.length&&!s.length&&!e),a`<div class="stack">
      ${s.map(r=>n(this,u,be).call(this,r))}
      ${e?a`<p class="alert running" role="status">${e}</p>`:h}
      ${i.length>1?a`<div>${n(this,u,it).call(this,`Import ${i.length} files`,o,"primary")}</div>`:h}
      ${t.map(r=>n(this,u,ke).call(this,r))}
    </div>`}};u=new WeakSet,$e=async function(t,s,e){this.outcomes=[];for(let m of t)await n(this,u,et).call(this,m.name,"Reading",async()=>{let f=await Kt(this.hass,V,"uploads",m),y=await b(this.hass,"preview_file",{path:f,account:s});this.staged=[...this.staged,{name:m.name,path:f,account:s,answers:{},preview:y}]});let i=[],o=()=>q(this.hass,"documents.count",{scope:V,collection:"receipts"}),r=e.length?await o():0;for(let m of e)await n(this,u,et).call(this,m.name,"Uploading",async()=>i.push(await Kt(this.hass,V,"mail",m)));if(!i.length)return;let c=e.length>1?w(this.hass,i.length,"file"):e[0]?.name??"";await n(this,u,et).call(this,c,"Reading",async()=>{let{annotated:m,problems:f}=await b(this.hass,"sync",{}),y=w(this.hass,await o()-r,"new receipt");n(this,u,Ut).call(this,{name:c,text:`${y}. ${w(this.hass,m,"transaction")} got a receipt.`,problems:f.filter(({source:C})=>i.includes(C)).map(C=>`${C.source}: ${C.message}`)})})},et=async function(t,s,e){this.doing=`${s} ${t}\u2026`;try{await e()}catch(i){n(this,u,Ut).call(this,{name:t,text:"That did not work.",problems:[us(i)]})}this.doing=""},Ut=function(t){this.outcomes=[...this.outcomes,t]},Dt=function(t,s){return n(this,u,et).call(this,t.name,"Reading",async()=>{let{path:e,account:i,answers:o}={...t,...s},r=await b(this.hass,"preview_file",{path:e,account:i,...o});this.staged=this.staged.map(c=>c===t?{...t,...s,preview:r}:c)})},es=function(t){return n(this,u,et).call(this,t.name,"Importing",async()=>{let{name:s,path:e,account:i,answers:o,preview:r}=t,c={path:e,account:i,...o,allow_repeats:!!r.repeats?.length},m=await b(this.hass,"import_file",c),f=m.rows-m.new_transactions,y=`${w(this.hass,m.new_transactions,"new transaction")} in ${r.accounts?.join(", ")}.`,C=m.question?"Not imported yet.":`${y}${f>0?` It had ${w(this.hass,f,"row")} already.`:""}`;this.staged=this.staged.filter(T=>T!==t),n(this,u,Ut).call(this,{name:s,text:C,problems:m.problems,path:m.path})})},ye=function(t){return n(this,u,et).call(this,t.name,"Discarding",async()=>{await b(this.hass,"remove_file",{path:t.path}),this.staged=this.staged.filter(s=>s!==t)})},we=function(t,s){return n(this,u,et).call(this,t.name,"Removing",async()=>{let e={name:t.name,text:await Xt(this,s),problems:[]};this.outcomes=this.outcomes.map(i=>i===t?e:i)})},it=function(t,s,e=""){return a`<button class=${e} ?disabled=${!!this.doing} @click=${s}>${t}</button>`},be=function(t){let{name:s,text:e,problems:i,path:o}=t;return a`<div class="alert row ${i.length?"waiting":"succeeded"}" role="status">
      <div class="grow"><p><b>${s}</b>: ${e}</p>${ve(i)}</div>
      ${o&&n(this,u,it).call(this,"Undo",()=>n(this,u,we).call(this,t,o))}
      ${fs(lt,"Dismiss",()=>{this.outcomes=this.outcomes.filter(r=>r!==t)})}
    </div>`},ke=function(t){let{question:s,samples:e,rows:i,problems:o,repeats:r=[]}=t.preview,c=(m,f)=>n(this,u,it).call(this,f,()=>n(this,u,Dt).call(this,t,{answers:{...t.answers,[s??""]:m}}));return a`<section class="card padded stack" aria-label="Preview of ${t.name}">
      <h3>${t.name} <span class="muted">for ${t.preview.accounts?.join(", ")||t.account}, not imported yet</span></h3>
      ${s&&e?a`<p>${at[s]}</p>${pt(this.hass,e,c)}`:h}
      ${i===void 0?h:n(this,u,xe).call(this,t.preview)}
      ${o.length&&!s?a`<div class="alert ${i?"waiting":"failed"}">${ve(o)}</div>`:h}
      ${r.map(m=>a`<div class="alert waiting row wrap"><p class="grow">${Ot(this.hass,m)}</p>
          ${n(this,u,it).call(this,`Put it in ${m.account}`,()=>n(this,u,Dt).call(this,t,{account:m.account}),"primary")}</div>`)}
      <div class="row wrap">
        ${i?n(this,u,it).call(this,r.length?"Import anyway":"Import",()=>n(this,u,es).call(this,t),r.length?"":"primary"):h}
        ${Object.keys(t.answers).length?n(this,u,it).call(this,"Answer again",()=>n(this,u,Dt).call(this,t,{answers:{}})):h}
        ${n(this,u,it).call(this,"Discard",()=>n(this,u,ye).call(this,t),"danger")}
      </div>
    </section>`},xe=function({rows:t=0,new_transactions:s=0,first:e,last:i,currencies:o=[],...r}){if(!e||!i)return a`<p>It holds no transactions.</p>`;let c=(m="0")=>O(this.hass,m,o[0]);return a`<p><b>${w(this.hass,s,"new transaction")}</b> of ${w(this.hass,t,"row")},
        ${_(this.hass,e)} to ${_(this.hass,i)}.
        ${o.length>1?h:`All rows: ${c(r.money_out)} out, ${c(r.money_in)} in.`}</p>
      ${zt(this.hass,r.sample??[])}`},Z.styles=[A,ut,H`
      /* Its dialog has to show even then. */
      :host([empty]) { position: absolute; }
      section > .samples { max-width: 560px; }
      .wrap > .grow { flex-basis: 240px; }
      h3 span { font-weight: 400; }
    `],p([k({attribute:!1})],Z.prototype,"accounts",2),p([F()],Z.prototype,"staged",2),p([F()],Z.prototype,"outcomes",2),p([F()],Z.prototype,"doing",2),Z=p([R("wcdcos-uploads")],Z);function ve(l){return l.length?a`<ul>${l.map(d=>a`<li>${d}</li>`)}</ul>`:h}var Oe=new Set,Wt,$t,Rt,P,_e,Se,Re,Yt,is,Q=class extends N{constructor(){super(...arguments);v(this,P);this.path=[];this.dragging=!1;this.filter=K;v(this,Wt,new x(this,E,()=>q(this.hass,"documents.count",{...M,where:{status:"suggested"}})));v(this,$t,new x(this,E,()=>ht(this.hass,"accounts","name")));v(this,Rt,new x(this,[],async()=>{let t=await Is(this.hass);return t.has("totals")&&this.attempt(()=>n(this,P,_e).call(this)),t}))}render(){let[t="transactions"]=this.path,s=g(this,Wt).value,e={transactions:"Transactions",review:a`Review ${s?a`<span class="badge waiting">${xs(this.hass,s)}</span>`:h}`,spending:"Spending",recurring:"Recurring",accounts:"Accounts"},i=g(this,Rt).value??Oe,o=g(this,$t).value?.flatMap(({name:r,removed:c})=>c?[]:r)??[];return a`<div class="target ${this.dragging?"dragging":""}" @dragover=${n(this,P,Yt)} @dragleave=${n(this,P,Yt)} @drop=${n(this,P,Yt)}>
      <div class="page stack" @show=${n(this,P,Re)}
        @filter=${({detail:r})=>{this.filter=r}}
        @period=${({detail:r})=>{this.period=r}}>
        ${ks("ledger",e,t)}
        <div class="row wrap tools">
          <wcdcos-sync-status .hass=${this.hass}></wcdcos-sync-status>
          ${i.has("sync")?a`<button @click=${()=>this.attempt(()=>ps(this.hass,"run_accounting_sync",{}))}>${W(ms)}Sync</button>`:h}
          ${i.has("upload")?a`<button class="primary" @click=${()=>Ns(r=>n(this,P,is).call(this,r))}>${W(hs)}Upload</button>`:h}
        </div>
        <wcdcos-uploads .hass=${this.hass} .accounts=${o}></wcdcos-uploads>
        <wcdcos-ledger-questions .hass=${this.hass} .rights=${i}></wcdcos-ledger-questions>
        ${n(this,P,Se).call(this,t,i,o)}
      </div>
    </div>`}};Wt=new WeakMap,$t=new WeakMap,Rt=new WeakMap,P=new WeakSet,_e=async function(){let t={transfer:{exists:!1}};await q(this.hass,"documents.count",{...M,where:t})&&await b(this.hass,"totals",{})},Se=function(t,s,e){if(t==="spending")return import("./spending.js"),a`<wcdcos-spending .hass=${this.hass} .period=${this.period}></wcdcos-spending>`;if(t==="recurring")return a`<wcdcos-recurring .hass=${this.hass}></wcdcos-recurring>`;if(t==="accounts")return a`<wcdcos-accounts .hass=${this.hass} .accounts=${g(this,$t).value??[]} .rights=${s}></wcdcos-accounts>`;let i=this.filter.account&&g(this,$t).value&&!e.includes(this.filter.account);return As(t,a`<wcdcos-transactions .hass=${this.hass} .page=${t} .chosen=${this.path[1]} .accounts=${e} .rights=${s}
        .filter=${i?{...this.filter,account:""}:this.filter}></wcdcos-transactions>`)},Re=function({detail:t}){this.filter=t,Nt(B("ledger","transactions"))},Yt=function(t){!t.dataTransfer?.types.includes("Files")||!g(this,Rt).value?.has("upload")||(t.preventDefault(),this.dragging=t.type==="dragover",t.type==="drop"&&n(this,P,is).call(this,[...t.dataTransfer.files]))},is=function(t){t.length&&this.renderRoot.querySelector("wcdcos-uploads")?.add(t)},Q.styles=[A,H`
      :host { height: 100%; }
      .target { min-height: 100%; }
      .dragging {
        outline: 2px dashed var(--primary-color); outline-offset: -6px;
        background: color-mix(in srgb, var(--primary-color) 8%, transparent);
      }
      @container (max-width: 560px) { .subpages a { flex: auto; padding-inline: 4px; font-size: 13px; text-align: center; } }
      .tools { justify-content: end; }
      wcdcos-sync-status { flex: 1 1 280px; }
    `],p([k({attribute:!1})],Q.prototype,"path",2),p([F()],Q.prototype,"dragging",2),p([F()],Q.prototype,"filter",2),p([F()],Q.prototype,"period",2),Q=p([R("wcdcos-ledger")],Q);export{Q as Ledger};
